//! Enums that files spell as words.

/// An enum with one word for each value.
pub trait Word: Copy + 'static {
    const WORDS: &'static [(Self, &'static str)];

    fn spelt(given: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(_, word)| spells(given, word)).map(|(value, _)| *value)
    }
}

/// Whether `given` is `word` in any letter case, as `gable_end`, `GableEnd`, `gable-end` or `Gable end`.
pub fn spells(given: &str, word: &str) -> bool {
    let mut given = given.trim().bytes().peekable();
    let agrees = word.bytes().all(|wanted| match wanted {
        b'_' => {
            given.next_if(|own| b"_- ".contains(own));
            true
        }
        _ => given.next().is_some_and(|own| own.eq_ignore_ascii_case(&wanted)),
    });
    agrees && given.next().is_none()
}

/// Spells an enum's values, for reading and for `Display`.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl $crate::format::words::Word for $name {
            const WORDS: &'static [(Self, &'static str)] = &[$((Self::$variant, $word)),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word),+ })
            }
        }
    };
}

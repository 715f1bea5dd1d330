//! Enums whose values are written as words in files and on the command line.

/// An enum with one word for each value.
pub trait Word: Copy + 'static {
    /// Every value, with its word.
    const WORDS: &'static [(Self, &'static str)];

    /// The value whose word `given` spells, by the lenient rules of [`spells`].
    fn spelt(given: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(_, word)| spells(given, word)).map(|(value, _)| *value)
    }
}

/// Whether `given` is a spelling of `word`. Letter case is ignored, and an underscore may be a hyphen, a space or
/// nothing. So `gable_end` may also be spelt `GableEnd`, `gable-end` or `Gable end`.
pub fn spells(given: &str, word: &str) -> bool {
    let mut given = given.trim().bytes().peekable();
    let agrees = word.bytes().all(|wanted| match wanted {
        b'_' => {
            given.next_if(|byte| b"_- ".contains(byte));
            true
        }
        _ => given.next().is_some_and(|byte| byte.eq_ignore_ascii_case(&wanted)),
    });
    agrees && given.next().is_none()
}

/// Implements `Word` and `Display` for an enum, given the word for each of its values.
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

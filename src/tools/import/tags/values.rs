//! Reads the values of tags, in the forms that mappers really type.

const METRES_PER_FOOT: f64 = 0.3048;
const COMPASS_POINTS: &str = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw";

/// Whether a value is one of some words, which spaces separate.
pub fn is_among(value: &str, words: &str) -> bool {
    words.split_whitespace().any(|word| word == value)
}

/// The first value of a list such as `house;shop`, with `_` for each hyphen or space.
pub fn first_value(text: &str) -> String {
    text.split([';', ',']).next().unwrap_or_default().trim().replace(['-', ' '], "_")
}

/// Every number in a text. One comma between digits is a decimal point, and several commas separate a list.
pub fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let parts = text.split(|character: char| !matches!(character, '0'..='9' | '.' | ','));
    parts.flat_map(|part| match part.trim_matches(',').replacen(',', ".", 1).parse::<f64>() {
        Ok(number) => vec![number],
        Err(_) => part.split(',').filter_map(|item| item.parse().ok()).collect(),
    })
}

/// The largest number of a list or a range. It is `None` unless that number is above zero.
pub fn largest(text: &str) -> Option<f64> {
    numbers(text).reduce(f64::max).filter(|&number| number > 0.0 && !text.starts_with('-'))
}

/// Reads a length such as `7 m`, `20 ft 6 in` or `32'10"`, in metres. Of several lengths, it takes the greatest.
pub fn metres(text: &str) -> Option<f64> {
    let one_length = |text: &str| match text
        .replacen("ft", "'", 1)
        .replacen("feet", "'", 1)
        .split_once(['\'', '\u{2019}', '\u{2032}'])
    {
        Some((feet, inches)) => Some((largest(feet)? + largest(inches).unwrap_or(0.0) / 12.0) * METRES_PER_FOOT),
        None => {
            let units = [("cm", 0.01), ("mm", 0.001)];
            let unit = units.into_iter().find(|(word, _)| text.contains(word));
            Some(largest(text)? * unit.map_or(1.0, |(_, in_metres)| in_metres))
        }
    };
    text.split(';').filter_map(|part| one_length(part.trim())).reduce(f64::max)
}

/// Reads a direction such as `90`, `E` or `east`, in degrees clockwise from north.
pub fn compass(text: &str) -> Option<f64> {
    let letters =
        ["north", "east", "south", "west"].iter().fold(text.to_owned(), |text, word| text.replace(word, &word[..1]));
    let point = COMPASS_POINTS.split(' ').position(|point| point == letters.replace(['-', ' ', '_'], ""));
    point.map(|index| index as f64 * 22.5).or_else(|| text.parse().ok().filter(|degrees: &f64| degrees.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_lengths_and_directions_are_read_as_mappers_type_them() {
        let typed = ["2.5", "2,5", "2;3", "3-4", "1, 2", "1,2,3", "~2"].map(largest);
        assert_eq!(typed, [2.5, 2.5, 3.0, 4.0, 2.0, 3.0, 2.0].map(Some));
        assert_eq!(["", "many", "0", "-1", "."].map(largest), [None; 5]);
        let centimetres = |text| metres(text).map(|metres| (100.0 * metres).round());
        let typed = ["7 m", "7m", "7,5", "33 ft", "32'10\"", "20 ft 6 in", "4;13", "1200 cm"].map(centimetres);
        assert_eq!(typed, [700.0, 700.0, 750.0, 1006.0, 1001.0, 625.0, 1300.0, 1200.0].map(Some));
        assert_eq!(
            ["e", "90", "north-east", "ssw", "up"].map(compass),
            [Some(90.0), Some(90.0), Some(45.0), Some(202.5), None]
        );
    }
}

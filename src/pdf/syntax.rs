//! Appends PDF tokens to a buffer, without the overhead of `format!`.

use lopdf::{Object, ObjectId, Writer, text_string};
use tiny_skia::{Path, PathSegment, Transform};

use crate::style::Color;

/// Each token ends with a space or a delimiter, so the caller needs no separator between tokens.
pub(super) trait TokenWriter {
    /// Writes `text` verbatim, for operators and names.
    fn write_raw(&mut self, text: &str) -> &mut Self;
    fn write_integer(&mut self, number: i64) -> &mut Self;
    /// Writes `number`, rounded to `precision` decimal places.
    fn write_decimal(&mut self, number: f32, precision: u32) -> &mut Self;
    /// Serializes `object` with lopdf, which appends no separator after a number, name or reference.
    fn write_object(&mut self, object: &Object) -> &mut Self;

    /// Writes `text` as a PDF text string.
    fn write_text_string(&mut self, text: &str) -> &mut Self {
        self.write_object(&text_string(text))
    }

    /// Writes `lengths`, in points, rounded to two decimal places.
    fn write_lengths<const N: usize>(&mut self, lengths: [f32; N]) -> &mut Self {
        lengths.into_iter().fold(self, |output, length| output.write_decimal(length, 2))
    }

    fn write_reference(&mut self, id: ObjectId) -> &mut Self {
        self.write_integer(id.0.into()).write_raw("0 R")
    }

    fn write_color(&mut self, color @ Color { red, green, blue, .. }: Color, is_stroke: bool) -> &mut Self {
        let normalize_channel = |channel: u8| f32::from(channel) / 255.0;
        // `DeviceGray` prints with black ink only, which keeps small text sharp.
        if color.is_gray() {
            return self.write_decimal(normalize_channel(red), 3).write_raw(if is_stroke {
                "G "
            } else {
                "g "
            });
        }
        self.write_decimal(normalize_channel(red), 3)
            .write_decimal(normalize_channel(green), 3)
            .write_decimal(normalize_channel(blue), 3)
            .write_raw(if is_stroke { "RG " } else { "rg " })
    }

    /// Writes a `cm` operator, which applies `matrix` to all subsequent content.
    fn write_transform(&mut self, matrix: Transform) -> &mut Self {
        [matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty]
            .into_iter()
            .fold(self, |output, number| output.write_decimal(number, 5))
            .write_raw("cm ")
    }

    /// Writes the path construction operators for `path`, with each point mapped by `transform`.
    fn write_path(&mut self, path: &Path, transform: Transform) -> &mut Self {
        let mut current_point = tiny_skia::Point::zero();
        for segment in path.segments() {
            let compute_cubic_control = |from: tiny_skia::Point, to: tiny_skia::Point| {
                tiny_skia::Point::from_xy(
                    from.x + (to.x - from.x) * 2.0 / 3.0,
                    from.y + (to.y - from.y) * 2.0 / 3.0,
                )
            };
            let (points, operator): (&[_], _) = match segment {
                PathSegment::MoveTo(to) => (&[to], "m "),
                PathSegment::LineTo(to) => (&[to], "l "),
                PathSegment::QuadTo(control, to) => (
                    &[compute_cubic_control(current_point, control), compute_cubic_control(to, control), to],
                    "c ",
                ),
                PathSegment::CubicTo(first_control, second_control, to) => {
                    (&[first_control, second_control, to], "c ")
                }
                PathSegment::Close => (&[], "h "),
            };
            for mut point in points.iter().copied() {
                current_point = point;
                transform.map_point(&mut point);
                self.write_decimal(point.x, 3).write_decimal(point.y, 3);
            }
            self.write_raw(operator);
        }
        self
    }
}

impl TokenWriter for Vec<u8> {
    fn write_raw(&mut self, text: &str) -> &mut Self {
        self.extend_from_slice(text.as_bytes());
        self
    }

    fn write_integer(&mut self, number: i64) -> &mut Self {
        write_fixed_point(self, number, 0)
    }

    fn write_decimal(&mut self, number: f32, precision: u32) -> &mut Self {
        let number = f64::from(number).clamp(-1e9, 1e9) * f64::from(10u32.pow(precision));
        write_fixed_point(self, (number + 0.5f64.copysign(number)) as i64, precision)
    }

    fn write_object(&mut self, object: &Object) -> &mut Self {
        Writer::write_object(self, object).expect("writing to a `Vec` cannot fail");
        self
    }
}

/// Appends `number / 10^precision` to `output`, omitting redundant leading and trailing zeros.
fn write_fixed_point(output: &mut Vec<u8>, number: i64, mut precision: u32) -> &mut Vec<u8> {
    let mut remaining_digits = number.unsigned_abs();
    while precision > 0 && remaining_digits.is_multiple_of(10) {
        (remaining_digits, precision) = (remaining_digits / 10, precision - 1);
    }
    let mut digits = [b' '; 32];
    let mut start = digits.len() - 1;
    let mut prepend_byte = |byte| {
        start -= 1;
        digits[start] = byte;
    };
    for digit_count in 1.. {
        prepend_byte(b'0' + (remaining_digits % 10) as u8);
        remaining_digits /= 10;
        if digit_count == precision {
            prepend_byte(b'.');
        }
        if remaining_digits == 0 && digit_count >= precision {
            break;
        }
    }
    if number < 0 {
        prepend_byte(b'-');
    }
    output.extend_from_slice(&digits[start..]);
    output
}

#[cfg(test)]
mod tests {
    use super::TokenWriter;

    #[test]
    fn numbers_are_rounded_and_omit_redundant_zeros() {
        let mut output = Vec::new();
        output.write_lengths([0.0, 12.0, -0.05, 100.5, 3.456, f32::NAN]).write_integer(-120);
        assert_eq!(String::from_utf8(output).unwrap(), "0 12 -.05 100.5 3.46 0 -120 ");
    }
}

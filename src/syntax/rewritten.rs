//! A text made for the parser, which remembers where its pieces came from.

use std::ops::Range;
use std::sync::OnceLock;

#[derive(Default)]
pub(super) struct Rewritten {
    text: String,
    pieces: Vec<Piece>,
    /// The indexes of the pieces that stand for any text, in the original's order.
    by_original: OnceLock<Vec<usize>>,
}

struct Piece {
    start: usize,
    original: Range<usize>,
    /// Offsets inside it have their counterparts, since it is as long as the original.
    is_aligned: bool,
}

impl Rewritten {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds `text`, which stands for the bytes `original`.
    pub fn push(&mut self, text: &str, original: Range<usize>) {
        self.pieces.push(Piece {
            start: self.text.len(),
            is_aligned: text.len() == original.len(),
            original,
        });
        self.text.push_str(text);
    }

    /// Adds punctuation that counts as the end of the piece before it.
    pub fn pad(&mut self, mark: char) {
        self.text.push(mark);
    }

    pub fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.pad('\n');
        }
    }

    /// The bytes of the original that some bytes of this text stand for.
    pub fn to_original(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        self.original(start, start, |original| original.start)
            ..self.original(end.saturating_sub(1), end, |original| original.end)
    }

    /// Where a byte of the original was copied to, once the text is complete.
    pub fn find_original(&self, offset: usize) -> Option<usize> {
        let order = self.by_original.get_or_init(|| {
            let mut order: Vec<usize> = (0..self.pieces.len()).collect();
            order.retain(|index| !self.pieces[*index].original.is_empty());
            order.sort_by_key(|index| self.pieces[*index].original.start);
            order
        });
        let next = order.partition_point(|index| self.pieces[*index].original.start <= offset);
        let piece = &self.pieces[*order[..next].last()?];
        let inside = if piece.is_aligned { offset - piece.original.start } else { 0 };
        piece.original.contains(&offset).then_some(piece.start + inside)
    }

    /// Where the original of the last piece ends.
    pub fn original_end(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.original.end)
    }

    fn original(&self, inside: usize, offset: usize, edge: fn(&Range<usize>) -> usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.start <= inside);
        match self.pieces.get(index.wrapping_sub(1)) {
            Some(piece) if piece.is_aligned => {
                (piece.original.start + offset - piece.start).min(piece.original.end)
            }
            Some(piece) => edge(&piece.original),
            None => 0,
        }
    }
}

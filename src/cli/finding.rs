//! One line of what `doctor` reports.

pub enum Finding {
    Good(String),
    /// Nothing is broken, but the user may want to act.
    Note(String),
    Fault(String),
}

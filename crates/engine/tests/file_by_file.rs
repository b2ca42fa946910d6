//! A test program of its own, because it makes every rename in the process fail.

mod support;
#[path = "support/undo_property.rs"]
mod undo_property;

#[test]
fn any_sequence_undone_leaves_every_byte_and_mode_bit_without_renames() {
    fail::cfg("rename", "return").unwrap();
    undo_property::any_sequence_undone_leaves_everything_as_it_was(24);
}

//! Each test breaks a copy of the built-in kit in one way, and must get that fault and no other.

mod body;
mod copy;
mod coverage;
mod faces;
mod frames;
mod loading;
mod random_meshes;
mod seams;

use copy::KitCopy;

#[test]
fn the_built_in_kit_is_clean() {
    KitCopy::new().assert_clean();
}

//! The shapes that a plan or a programme can ask of a stair.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum StairShape {
    /// One flight from each storey to the next.
    Straight,
    /// A U of short flights, with landings between them.
    Turning,
    /// Four short flights that wind once round a newel post.
    Spiral,
}

words!(StairShape { Straight = "straight", Turning = "turning", Spiral = "spiral" });

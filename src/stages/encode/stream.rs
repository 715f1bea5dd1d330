//! The bytes of one vertex or instance attribute.

use glam::Vec4;
use gltf_json::accessor::{ComponentType, Type};

use crate::format::shapes::Aabb;
use crate::support::geometry::whole;
use crate::support::mesh::Mesh;

pub struct Stream {
    pub component: ComponentType,
    pub shape: Type,
    pub is_normalized: bool,
    /// Bytes from one element to the next.
    pub stride: usize,
    pub bytes: Vec<u8>,
    /// Of positions.
    pub bounds: Option<Aabb>,
}

/// How a number is stored.
pub trait Component: Copy {
    const TYPE: ComponentType;
    type Bytes: AsRef<[u8]>;
    fn bytes(self) -> Self::Bytes;
}

macro_rules! components {
    ($($number:ty = $variant:ident),+) => {$(
        impl Component for $number {
            const TYPE: ComponentType = ComponentType::$variant;
            type Bytes = [u8; size_of::<$number>()];
            #[inline]
            fn bytes(self) -> Self::Bytes {
                self.to_le_bytes()
            }
        }
    )+};
}

components!(f32 = F32, u32 = U32, u16 = U16, i16 = I16, i8 = I8);

/// From 0 to 1, in 16 bits.
#[inline]
pub fn share(share: f32) -> u16 {
    whole::round(share * f32::from(u16::MAX)).clamp(0, u16::MAX.into()) as u16
}

/// In 8 bits, and padded to four as a vertex must be.
pub fn direction(direction: Vec4) -> [i8; 4] {
    direction.to_array().map(|part| whole::round(part * f32::from(i8::MAX)).clamp(-128, 127) as i8)
}

impl Stream {
    /// For so many elements. Whole numbers stand for shares.
    pub fn with_room<T: Component, const N: usize>(count: usize) -> Self {
        let (shape, stride) = ([Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1], size_of::<[T; N]>());
        let (is_normalized, bytes) = (T::TYPE != ComponentType::F32, Vec::with_capacity(count * stride));
        Self { component: T::TYPE, shape, is_normalized, stride, bytes, bounds: None }
    }

    #[inline]
    pub fn extend<T: Component, const N: usize>(&mut self, elements: impl ExactSizeIterator<Item = [T; N]>) {
        debug_assert!(self.component == T::TYPE && self.stride == size_of::<[T; N]>());
        let start = self.bytes.len();
        self.bytes.resize(start + elements.len() * size_of::<[T; N]>(), 0);
        for (room, element) in self.bytes[start..].chunks_exact_mut(size_of::<[T; N]>()).zip(elements) {
            let parts = room.chunks_exact_mut(size_of::<T>()).zip(element);
            parts.for_each(|(room, part)| room.copy_from_slice(part.bytes().as_ref()));
        }
    }

    pub fn of<T: Component, const N: usize>(elements: impl ExactSizeIterator<Item = [T; N]>) -> Self {
        let mut stream = Self::with_room::<T, N>(elements.len());
        stream.extend(elements);
        stream
    }

    pub fn shares<const N: usize>(elements: impl ExactSizeIterator<Item = [f32; N]>) -> Self {
        Self::of(elements.map(|element| element.map(share)))
    }

    /// From -1 to 1, in 16 bits.
    pub fn signed_shares<const N: usize>(elements: impl ExactSizeIterator<Item = [f32; N]>) -> Self {
        Self::of(elements.map(|element| element.map(|share| (share * f32::from(i16::MAX)).round() as i16)))
    }

    pub fn numbers<const N: usize>(elements: impl ExactSizeIterator<Item = [u16; N]>) -> Self {
        Self { is_normalized: false, ..Self::of(elements) }
    }

    /// Of meshes whose vertices follow each other.
    pub fn indices<'m>(meshes: impl Iterator<Item = &'m Mesh> + Clone) -> Self {
        let count = meshes.clone().map(|mesh| 3 * mesh.triangles.len()).sum();
        // 65535 itself would mean "restart the strip".
        let is_short = meshes.clone().map(|mesh| mesh.vertices.len()).sum::<usize>() <= usize::from(u16::MAX);
        let mut stream = if is_short { Self::with_room::<u16, 1>(count) } else { Self::with_room::<u32, 1>(count) };
        let mut first = 0;
        for mesh in meshes {
            let indices = mesh.triangles.as_flattened().iter().map(|index| first + index);
            if is_short {
                stream.extend(indices.map(|index| [index as u16]));
            } else {
                stream.extend(indices.map(|index| [index]));
            }
            first += mesh.vertices.len() as u32;
        }
        Self { is_normalized: false, ..stream }
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.stride
    }
}

//! The bytes of one vertex or instance attribute.

use glam::Vec4;
use gltf_json::accessor::{ComponentType, Type};

use crate::format::shapes::Aabb;
use crate::support::geometry::rounding;
use crate::support::mesh::Mesh;

pub struct Stream {
    pub component: ComponentType,
    pub shape: Type,
    pub is_normalized: bool,
    /// The bytes from one element to the next.
    pub stride: usize,
    pub bytes: Vec<u8>,
    /// The bounds of the elements, if they are positions.
    pub bounds: Option<Aabb>,
    /// If the elements are floats that were rounded to steps, the power of two that a step is.
    pub step_exponent: Option<i8>,
}

/// A type of number that glTF can store.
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

components!(f32 = F32, u32 = U32, u16 = U16, i16 = I16, u8 = U8, i8 = I8);

/// Quantizes a number from 0 to 1 into 16 bits.
#[inline]
pub fn unorm16(value: f32) -> u16 {
    rounding::round(value * f32::from(u16::MAX)).clamp(0, u16::MAX.into()) as u16
}

/// Quantizes four numbers from 0 to 1 into 8 bits each.
#[inline]
pub fn unorm8(values: [f32; 4]) -> [u8; 4] {
    values.map(|value| rounding::round(value * f32::from(u8::MAX)).clamp(0, u8::MAX.into()) as u8)
}

/// Quantizes a direction into 8 bits a component. It has four, since a vertex attribute must be aligned to four bytes.
pub fn snorm8(direction: Vec4) -> [i8; 4] {
    direction.to_array().map(|part| rounding::round(part * f32::from(i8::MAX)).clamp(-128, 127) as i8)
}

impl Stream {
    /// An empty stream with room for `count` elements of `N` components. Integer components are marked as normalized.
    pub fn with_capacity<T: Component, const N: usize>(count: usize) -> Self {
        let stride = size_of::<[T; N]>();
        Self {
            component: T::TYPE,
            shape: [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1],
            is_normalized: T::TYPE != ComponentType::F32,
            stride,
            bytes: Vec::with_capacity(count * stride),
            bounds: None,
            step_exponent: None,
        }
    }

    #[inline]
    pub fn extend<T: Component, const N: usize>(&mut self, elements: impl ExactSizeIterator<Item = [T; N]>) {
        assert!(!crate::stages::SELF_CHECKS || self.component == T::TYPE && self.stride == size_of::<[T; N]>());
        let start = self.bytes.len();
        self.bytes.resize(start + elements.len() * size_of::<[T; N]>(), 0);
        for (bytes, element) in self.bytes[start..].chunks_exact_mut(size_of::<[T; N]>()).zip(elements) {
            for (bytes, component) in bytes.chunks_exact_mut(size_of::<T>()).zip(element) {
                bytes.copy_from_slice(component.bytes().as_ref());
            }
        }
    }

    pub fn of<T: Component, const N: usize>(elements: impl ExactSizeIterator<Item = [T; N]>) -> Self {
        let mut stream = Self::with_capacity::<T, N>(elements.len());
        stream.extend(elements);
        stream
    }

    /// A stream of numbers from 0 to 1, in 16 bits each.
    pub fn unorm16<const N: usize>(elements: impl ExactSizeIterator<Item = [f32; N]>) -> Self {
        Self::of(elements.map(|element| element.map(unorm16)))
    }

    /// A stream of numbers from -1 to 1, in 16 bits each.
    pub fn snorm16<const N: usize>(elements: impl ExactSizeIterator<Item = [f32; N]>) -> Self {
        Self::of(elements.map(|element| element.map(|value| (value * f32::from(i16::MAX)).round() as i16)))
    }

    /// A stream of integers that are not normalized.
    pub fn integers<const N: usize>(elements: impl ExactSizeIterator<Item = [u16; N]>) -> Self {
        Self { is_normalized: false, ..Self::of(elements) }
    }

    /// The indices of meshes whose vertices are stored one mesh after another.
    pub fn indices<'m>(meshes: impl Iterator<Item = &'m Mesh> + Clone) -> Self {
        let count = meshes.clone().map(|mesh| 3 * mesh.triangles.len()).sum();
        // The indices stay under 65535, which is reserved for primitive restart.
        let is_short = meshes.clone().map(|mesh| mesh.vertices.len()).sum::<usize>() <= usize::from(u16::MAX);
        let mut stream =
            if is_short { Self::with_capacity::<u16, 1>(count) } else { Self::with_capacity::<u32, 1>(count) };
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

//! Decodes accessors: interleaved, quantized and sparse.

use glam::{Mat4, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index};

use super::Document;
use crate::format::shapes::Aabb;

/// The most elements that one accessor may have: an index for each corner of the largest model that a kit may hold.
pub const MAX_ELEMENTS: usize = 6_000_000;

/// A decoded scalar or vector. Components that it lacks are 1, which is right for a colour's alpha.
type Element = [f64; 4];

/// How the elements of an accessor are stored.
#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    /// The number of components in an element.
    width: usize,
    normalized: bool,
}

impl Document {
    /// The first `N` components of each element. `N` is at most 4.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        let narrow = |element: &Element| std::array::from_fn(|component| element[component] as f32);
        Ok(self.elements(index)?.iter().map(narrow).collect())
    }

    pub fn vectors(&self, index: Index<Accessor>) -> Result<Vec<Vec4>, String> {
        Ok(self.floats(index)?.into_iter().map(Vec4::from_array).collect())
    }

    fn elements(&self, index: Index<Accessor>) -> Result<Vec<Element>, String> {
        self.decoded(index, &[Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4])
    }

    pub fn matrices(&self, index: Index<Accessor>) -> Result<Vec<Mat4>, String> {
        let matrix = |columns: [f64; 16]| Mat4::from_cols_array(&columns.map(|value| value as f32));
        Ok(self.decoded(index, &[Type::Mat4])?.into_iter().map(matrix).collect())
    }

    fn decoded<const N: usize>(&self, index: Index<Accessor>, shapes: &[Type]) -> Result<Vec<[f64; N]>, String> {
        let accessor = self.get(&self.root.accessors, index, "accessor")?;
        let elements = decode(self, accessor, shapes).map_err(|why| format!("accessor {}: {why}", index.value()))?;
        if !elements.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(format!("accessor {} holds NaN or infinity", index.value()));
        }
        Ok(elements)
    }

    /// Decodes vertex indices. It refuses numbers such as -1 or 0.5, which a cast would turn into 0.
    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        let whole = |element: &Element| {
            as_index(element)
                .ok_or_else(|| format!("accessor {} holds {}, which is no index", index.value(), element[0]))
        };
        self.elements(index)?.iter().map(whole).collect()
    }
}

fn as_index(&[value, ..]: &Element) -> Option<u32> {
    Some(value as u32).filter(|&index| f64::from(index) == value)
}

/// An accessor's `min` and `max`, in the units of its decoded elements.
pub fn declared_bounds(accessor: &Accessor) -> Option<Aabb> {
    let Checked::Valid(component) = accessor.component_type else { return None };
    let format = Format { component: component.0, width: 3, normalized: accessor.normalized };
    let corner = |list: &Option<serde_json::Value>| {
        let along = |axis: usize| Some(format.scaled(list.as_ref()?[axis].as_f64()?) as f32);
        Some(Vec3::new(along(0)?, along(1)?, along(2)?))
    };
    Some(Aabb::new(corner(&accessor.min)?, corner(&accessor.max)?))
}

fn decode<const N: usize>(file: &Document, accessor: &Accessor, shapes: &[Type]) -> Result<Vec<[f64; N]>, String> {
    let (component, shape) = match (accessor.component_type, accessor.type_) {
        (Checked::Valid(component), Checked::Valid(shape)) if shapes.contains(&shape) => (component, shape),
        _ => return Err("its type is not one that a mesh can have".into()),
    };
    if accessor.count.0 > MAX_ELEMENTS as u64 {
        return Err(format!("it has over {MAX_ELEMENTS} elements"));
    }
    let format = Format { component: component.0, width: shape.multiplicity(), normalized: accessor.normalized };
    let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
    let mut elements = match accessor.buffer_view {
        Some(view) => format.read(file.view(view)?, offset, accessor.count.0)?,
        None => vec![[0.0; N]; accessor.count.0 as usize],
    };
    if let Some(sparse) = &accessor.sparse {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err("its sparse indices have no valid type".into());
        };
        let count = sparse.count.0.min(accessor.count.0);
        let index_format = Format { component: component.0, width: 1, normalized: false };
        let indices = index_format.read(file.view(sparse.indices.buffer_view)?, sparse.indices.byte_offset.0, count)?;
        let values = format.read(file.view(sparse.values.buffer_view)?, sparse.values.byte_offset.0, count)?;
        for (index, value) in indices.into_iter().zip(values) {
            let element = as_index(&index).and_then(|index| elements.get_mut(index as usize));
            *element.ok_or("a sparse index is out of range")? = value;
        }
    }
    Ok(elements)
}

impl Format {
    /// Reads `count` elements from a view, starting `offset` bytes into it.
    fn read<const N: usize>(
        self,
        (bytes, stride): (&[u8], Option<usize>),
        offset: u64,
        count: u64,
    ) -> Result<Vec<[f64; N]>, String> {
        let size = self.component.size();
        let stride = stride.unwrap_or(0).max(size * self.width);
        let element = |i: u64| {
            let start = usize::try_from(i.checked_mul(stride as u64)?.checked_add(offset)?).ok()?;
            let mut element = [1.0; N];
            for (value, bytes) in element.iter_mut().zip(bytes.get(start..)?.get(..size * self.width)?.chunks(size)) {
                *value = self.number(bytes)?;
            }
            Some(element)
        };
        (0..count).map(element).collect::<Option<_>>().ok_or_else(|| "it runs past its buffer view".into())
    }

    fn number(self, bytes: &[u8]) -> Option<f64> {
        Some(self.scaled(match self.component {
            ComponentType::F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
            ComponentType::I8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
            ComponentType::U8 => u8::from_le_bytes(*bytes.first_chunk()?).into(),
            ComponentType::I16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            ComponentType::U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            ComponentType::U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        }))
    }

    /// Divides a normalized integer by its type's largest value. Any other number is returned as it is.
    fn scaled(self, value: f64) -> f64 {
        let largest: f64 = match self.component {
            ComponentType::F32 => return value,
            ComponentType::I8 => i8::MAX.into(),
            ComponentType::U8 => u8::MAX.into(),
            ComponentType::I16 => i16::MAX.into(),
            ComponentType::U16 => u16::MAX.into(),
            ComponentType::U32 => u32::MAX.into(),
        };
        if self.normalized { (value / largest).max(-1.0) } else { value }
    }
}

//! Brings the plans' areas and props into the world, and finds the faults in them.

use glam::{DVec2, Vec3Swizzles};

use crate::format::cell::CellId;
use crate::input::json::suggest;
use crate::input::kit::{GRASS, Kind, Kit};
use crate::input::plan::{self, Header, Landscape};
use crate::support::fault::{Code, Fault};
use crate::support::geometry::polyline_length;
use crate::support::limits::plan::MAX_STREET_LENGTH;

/// Scales the areas and the props to the kit's grid, and sorts them. One that has a fault is left out.
pub fn resolve(Landscape { mut areas, mut props }: Landscape, kit: &Kit, faults: &mut Vec<Fault>) -> Landscape {
    let mut length_left = MAX_STREET_LENGTH;
    areas.retain_mut(|area| {
        let header = &area.header;
        area.width = area.width.map(|width| width * plan::spacing(header.spaced_for, kit.size.square));
        if kit.outdoors.surface(&area.surface).is_none() {
            let message = format!("the kit has no ground that fits {:?}, so the area is grass", area.surface);
            let hint = suggest(&area.surface, kit.outdoors.surface_words());
            faults.push(Fault::new(Code::UnknownSurface, message, hint).at(&header.source));
            area.surface = GRASS.into();
        }
        area.put.take_if(|sort| !has_sort(kit, sort, header, faults));
        area.rings.iter_mut().all(|ring| into_world(ring, header, kit, &mut length_left, faults))
    });
    props.retain_mut(|prop| {
        has_sort(kit, &prop.put, &prop.header, faults)
            && into_world(&mut prop.points, &prop.header, kit, &mut length_left, faults)
    });
    // The order is the same however the files list them.
    areas.sort_by_cached_key(|area| postcard::to_stdvec(&(&area.rings, area)).ok());
    props.sort_by_cached_key(|prop| postcard::to_stdvec(&(&prop.points, prop)).ok());
    Landscape { areas, props }
}

fn has_sort(kit: &Kit, sort: &str, header: &Header, faults: &mut Vec<Fault>) -> bool {
    let is_known = kit.outdoors.of_kind(Kind::Outdoor, sort).next().is_some();
    if !is_known {
        let props = kit.outdoors.members.iter().filter(|member| member.spec.kind == Kind::Outdoor);
        let hint = suggest(sort, props.filter_map(|member| member.spec.fits.as_deref()));
        let message = format!("the kit has no outdoor member that fits {sort:?}, so none is placed");
        faults.push(Fault::new(Code::UnknownProp, message, hint).at(&header.source));
    }
    is_known
}

/// Scales a line, and takes its length from `length_left`. Returns whether it is within the limits.
fn into_world(line: &mut [DVec2], header: &Header, kit: &Kit, length_left: &mut f64, faults: &mut Vec<Fault>) -> bool {
    let scale = plan::spacing(header.spaced_for, kit.size.square);
    line.iter_mut().for_each(|point| *point *= scale);
    let hint = "`points` are [x, z], in metres";
    if line.iter().any(|point| CellId::at(point.extend(0.0).xzy()).is_none()) {
        faults
            .push(Fault::new(Code::OutsideWorld, "this reaches beyond the edge of the world", hint).at(&header.source));
        return false;
    }
    let was_within_limit = *length_left >= 0.0;
    *length_left -= polyline_length(line);
    if was_within_limit && *length_left < 0.0 {
        let message =
            format!("the areas' edges and the props' lines are over {} km long together", MAX_STREET_LENGTH / 1000.0);
        faults.push(Fault::new(Code::BadValue, message, hint).at(&header.source));
    }
    *length_left >= 0.0
}

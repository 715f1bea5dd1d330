//! How much of the sky the boxes round a point hide, in each of sixteen sectors of the compass.
//!
//! A sector is a cone, and a box counts by the share of the cone that it covers. The result then changes smoothly from point to
//! point, where single rays would leave bands and blotches.

use std::array::from_fn;
use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::facing::Facing;
use super::occluder::{Occluder, OccluderForm};
use crate::format::shapes::{Aabb, Frame};

const SECTORS: usize = 16;
/// The tangent of half a sector's angle.
const SECTOR_SPREAD: f32 = 0.1989;
/// The share of an occluder's reach over which its shade fades out.
const FADE_SHARE: f32 = 0.4;
/// The share of the sky's light that a prop stops.
const PROP_OPACITY: f32 = 0.7;
/// A roof counts in full for a point that is this many metres under its eaves.
const UNDER_EAVES: f32 = 2.0;
/// The light that comes from the ground, and from houses, where the sky's is 1.
const GROUND_RADIANCE: f32 = 0.16;
const WALL_RADIANCE: f32 = 0.22;
/// The light that comes from the wall that a window looks at, which is mostly low down and in shade.
const FACING_WALL_RADIANCE: f32 = 0.08;
/// What a point's view of the sky is multiplied by, to guess how well lit the things round it are.
const SURROUNDINGS_GAIN: f32 = 1.5;
/// The least that a point's surroundings are lit. A point under an arch sees hardly any sky, but it sees the bright
/// ground at both ends.
const MIN_SURROUNDINGS: f32 = 0.45;
/// The least range of sines of elevation over which a window's view goes from houses to sky.
const MIN_SKYLINE_BLUR: f32 = 0.2;
/// The number of headings that a window's view is kept for, and the cosine of the angle that each is blurred over.
const VIEW_COLUMNS: usize = 9;
const VIEW_BLUR_COSINE: f32 = 0.88;
/// A lamp's light ends after this many metres within a box, unless the box is thinner. That blurs the edge of a shadow.
const PENUMBRA: f32 = 0.6;
/// A length in metres that keeps divisors from zero.
const TINY: f32 = 1e-4;

type Sectors = [f32; SECTORS];

/// The x and the z of the middle of each sector.
static DIRECTIONS: LazyLock<[Sectors; 2]> = LazyLock::new(|| {
    let angle = |sector: usize| (sector as f64 + 0.5) * std::f64::consts::TAU / SECTORS as f64;
    [from_fn(|sector| libm::cos(angle(sector)) as f32), from_fn(|sector| libm::sin(angle(sector)) as f32)]
});

/// An occluder in the frame of the house or the tile that is being lit.
pub struct PlacedOccluder {
    /// The frame whose origin is at the middle of the box's base, at a height of 0.
    frame: Frame,
    half: Vec2,
    bottom: f32,
    pub top: f32,
    rise: f32,
    pub form: OccluderForm,
    opacity: f32,
    pub reach: f32,
    /// The x and the z of each sector's direction in the box's frame, and their reciprocals.
    directions: [Sectors; 2],
    reciprocals: [Sectors; 2],
    /// Half of the box's width, as seen along each sector.
    half_widths: Sectors,
}

/// The part of the sky that a point sees.
#[derive(Default)]
pub struct Horizon {
    /// The sine of the elevation that the standing boxes reach.
    skyline: Sectors,
    /// The light that other boxes take from a level surface, and from an upright one, as shares of a sector's.
    lost_level: Sectors,
    lost_upright: Sectors,
}

/// The sky and the street, as a window shows them.
pub struct View {
    /// For each heading from one side to the other, the sine of the skyline's elevation, and the share of the sky over it
    /// that no eaves hide.
    columns: [Vec2; VIEW_COLUMNS],
    /// How well lit the ground and the walls outside are.
    surroundings: f32,
}

/// How a box lies in each sector.
struct Sighting {
    /// The share of the sector that the box covers.
    cover: Sectors,
    /// The distances at which the sector's middle enters the box, and leaves it.
    near: Sectors,
    far: Sectors,
}

/// The greater of two numbers. It compiles to one instruction for a whole array, as `f32::max` does not.
#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn sine_of(height: f32, distance: f32) -> f32 {
    height / (height * height + distance * distance + TINY).sqrt()
}

/// The mean of the sectors. Adding them four at a time is quicker than one after another.
#[inline(always)]
fn mean(sectors: Sectors) -> f32 {
    let mut sums = [0.0; 4];
    for four in sectors.as_chunks::<4>().0 {
        sums = [sums[0] + four[0], sums[1] + four[1], sums[2] + four[2], sums[3] + four[3]];
    }
    ((sums[0] + sums[2]) + (sums[1] + sums[3])) / SECTORS as f32
}

/// The share of a sector's light on an upright surface that comes from over an elevation. It is within 0.03 of the integral.
#[inline(always)]
fn upright_share(sine: f32) -> f32 {
    (1.0 - sine) * (1.0 - 0.55 * sine)
}

impl PlacedOccluder {
    /// `frame` is the occluder's own, relative to the frame that is being lit.
    pub fn new(occluder: &Occluder, frame: Frame) -> Self {
        let Occluder { bounds, rise, form, reach, .. } = *occluder;
        let half = bounds.size().xz() / 2.0;
        let turned = |sector: usize| frame.turn_back(Vec3::new(DIRECTIONS[0][sector], 0.0, DIRECTIONS[1][sector]));
        let directions: [Sectors; 2] = [from_fn(|sector| turned(sector).x), from_fn(|sector| turned(sector).z)];
        Self {
            frame: Frame { origin: frame.to_outer(bounds.center()).with_y(0.0), ..frame },
            half,
            bottom: if form == OccluderForm::Standing { f32::MIN } else { bounds.min.y + frame.origin.y },
            top: bounds.max.y + frame.origin.y,
            rise,
            form,
            opacity: if form == OccluderForm::Prop { PROP_OPACITY } else { 1.0 },
            reach,
            directions,
            reciprocals: directions.map(|parts| parts.map(|part| 1.0 / max(part.abs(), TINY).copysign(part))),
            half_widths: from_fn(|sector| half.x * directions[1][sector].abs() + half.y * directions[0][sector].abs()),
        }
    }

    #[inline]
    fn to_local(&self, point: Vec3) -> Vec3 {
        self.frame.turn_back(point - self.frame.origin)
    }

    /// The distance from a point to the box, as seen from above.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        (self.to_local(point).xz().abs() - self.half).max(Vec2::ZERO).length()
    }

    /// How far the box reaches beyond a point, along a level direction.
    pub fn extent_along(&self, point: Vec3, direction: Vec3) -> f32 {
        let local = self.frame.turn_back(direction).xz();
        local.abs().dot(self.half) - local.dot(self.to_local(point).xz())
    }

    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        point.y < self.top && point.y > self.bottom && self.to_local(point).xz().abs().cmplt(self.half).all()
    }

    /// The points that are `gap` metres beyond each face of the box, straight out from a point inside it.
    pub fn exits(&self, point: Vec3, gap: f32) -> [Vec3; 6] {
        let local = self.to_local(point);
        let Vec2 { x, y: z } = self.half + gap;
        let [bottom, top] = [self.bottom - gap, self.top + gap];
        [local.with_x(x), local.with_x(-x), local.with_z(z), local.with_z(-z), local.with_y(top), local.with_y(bottom)]
            .map(|exit| self.frame.to_outer(exit))
    }

    /// The share of a lamp's light that the box stops between two points. It may be over 1.
    #[inline]
    pub fn stopped_share(&self, from: Vec3, to: Vec3) -> f32 {
        self.chord(from, to) / min(PENUMBRA, max(self.top - self.bottom, TINY))
    }

    /// The length of the part of a segment that lies within the box.
    #[inline]
    fn chord(&self, from: Vec3, to: Vec3) -> f32 {
        let start = self.to_local(from);
        let way = self.to_local(to) - start;
        let bounds = Aabb::new((-self.half).extend(self.bottom).xzy(), self.half.extend(self.top).xzy());
        let mut enter: f32 = 0.0;
        let mut leave: f32 = 1.0;
        for axis in 0..3 {
            let step = max(way[axis].abs(), TINY).copysign(way[axis]);
            let [a, b] = [bounds.min[axis], bounds.max[axis]].map(|side| (side - start[axis]) / step);
            enter = max(enter, min(a, b));
            leave = min(leave, max(a, b));
        }
        max(leave - enter, 0.0) * way.length()
    }

    /// How the box is seen from a point, or `None` if it hides no sky from there.
    #[inline(always)]
    fn sight(&self, point: Vec3) -> Option<Sighting> {
        if point.y >= self.top {
            return None;
        }
        let distance = self.distance(point);
        if distance >= self.reach {
            return None;
        }
        let Vec3 { x, z, .. } = self.to_local(point);
        let weight = self.opacity * min((self.reach - distance) / (FADE_SHARE * self.reach), 1.0);
        let is_under = distance == 0.0 && self.form != OccluderForm::Standing;
        let mut sighting = Sighting { cover: [0.0; SECTORS], near: [0.0; SECTORS], far: [0.0; SECTORS] };
        for sector in 0..SECTORS {
            let [over_x, over_z] = [self.reciprocals[0][sector], self.reciprocals[1][sector]];
            let [span_x, span_z] = [self.half.x * over_x.abs(), self.half.y * over_z.abs()];
            let entry = max(-x * over_x - span_x, -z * over_z - span_z);
            let near = max(entry, distance);
            let aside = x * self.directions[1][sector] - z * self.directions[0][sector];
            let radius = near * SECTOR_SPREAD + TINY;
            let half_width = self.half_widths[sector];
            let covered = max(min(aside + half_width, radius) - max(aside - half_width, -radius), 0.0) / (2.0 * radius);
            let covered = if entry > 0.0 { covered } else { 0.0 };
            sighting.cover[sector] = weight * if is_under { 1.0 } else { covered };
            sighting.near[sector] = near;
            sighting.far[sector] = max(min(span_x - x * over_x, span_z - z * over_z), near);
        }
        Some(sighting)
    }

    /// How far the top of the box looks to be over a point, in metres.
    fn height_over(&self, point: Vec3) -> f32 {
        let height = self.top - point.y;
        height + self.rise * min(height / UNDER_EAVES, 1.0)
    }
}

impl Horizon {
    /// The horizon of a point among `occluders`, of which those that stand on the ground must come first.
    pub fn at(point: Vec3, occluders: &[&PlacedOccluder]) -> Self {
        let mut horizon = Self::default();
        // Boxes side by side add up, and one behind another does not. So the sum is capped by the highest of them.
        let mut sums = [0.0; SECTORS];
        let mut caps = [0.0; SECTORS];
        // The sine of the elevation up to which light passes under all the raised boxes. It caps what those take together.
        let mut clearances = [1.0; SECTORS];
        for occluder in occluders {
            let Some(Sighting { cover, near, far }) = occluder.sight(point) else { continue };
            let height = occluder.height_over(point);
            if occluder.form == OccluderForm::Standing {
                for sector in 0..SECTORS {
                    let sine = sine_of(height, near[sector]);
                    sums[sector] += cover[sector] * sine;
                    caps[sector] = max(caps[sector], min(2.0 * cover[sector], 1.0) * sine);
                    horizon.skyline[sector] = min(sums[sector], caps[sector]);
                }
                continue;
            }
            let headroom = max(occluder.bottom - point.y, 0.0);
            for sector in 0..SECTORS {
                let upper = max(sine_of(height, near[sector]), horizon.skyline[sector]);
                let lower = min(max(sine_of(headroom, far[sector]), horizon.skyline[sector]), upper);
                horizon.lost_level[sector] += cover[sector] * (upper * upper - lower * lower);
                horizon.lost_upright[sector] += cover[sector] * (upright_share(lower) - upright_share(upper));
                clearances[sector] = min(clearances[sector], 1.0 - min(2.0 * cover[sector], 1.0) * (1.0 - lower));
            }
        }
        for (sector, clearance) in clearances.into_iter().enumerate() {
            horizon.lost_level[sector] = min(horizon.lost_level[sector], 1.0 - clearance * clearance);
            horizon.lost_upright[sector] = min(horizon.lost_upright[sector], upright_share(clearance));
        }
        horizon
    }

    /// The light that comes straight from the sky to a level or an upright surface.
    #[inline(always)]
    fn direct(&self, normal: Vec3) -> f32 {
        let [xs, zs] = &*DIRECTIONS;
        let mut shares = [0.0; SECTORS];
        for sector in 0..SECTORS {
            let toward = normal.x * xs[sector] + normal.z * zs[sector];
            let sine = self.skyline[sector];
            let level = max(1.0 - sine * sine - self.lost_level[sector], 0.0);
            let upright = max(upright_share(sine) - self.lost_upright[sector], 0.0);
            shares[sector] = max(normal.y * level + toward * FRAC_PI_2 * upright, 0.0);
        }
        mean(shares)
    }

    /// How well lit the ground and the walls round the point are, from 0 to 1.
    fn surroundings(&self) -> f32 {
        let mut open = [0.0; SECTORS];
        for (sector, open) in open.iter_mut().enumerate() {
            *open = max(1.0 - self.skyline[sector] * self.skyline[sector] - self.lost_level[sector], 0.0);
        }
        max(min(SURROUNDINGS_GAIN * mean(open), 1.0).sqrt(), MIN_SURROUNDINGS)
    }

    /// The sky's light on a level or an upright surface, with what the ground and the houses reflect of it.
    pub fn sky_on(&self, normal: Vec3) -> f32 {
        self.sky_among(normal, self.surroundings())
    }

    /// The sky's light on a surface of each [`Facing`].
    pub fn sky_cube(&self) -> [f32; 6] {
        let surroundings = self.surroundings();
        let mut cube = [0.0; 6];
        for facing in Facing::ALL {
            cube[facing.index()] = self.sky_among(facing.normal(), surroundings);
        }
        cube
    }

    #[inline(always)]
    fn sky_among(&self, normal: Vec3, surroundings: f32) -> f32 {
        let direct = self.direct(normal);
        let ground = (1.0 - normal.y) / 2.0;
        let walls = max(1.0 - ground - direct, 0.0);
        direct + (GROUND_RADIANCE * ground + WALL_RADIANCE * walls) * surroundings
    }

    /// What is seen through a window that looks along `outward`, and whose sill runs along `across`.
    pub fn view(&self, outward: Vec3, across: Vec3) -> View {
        let column = |index: usize| {
            let aside = 2.0 * index as f32 / (VIEW_COLUMNS - 1) as f32 - 1.0;
            let heading = (across * aside + outward * (1.0 - aside * aside).sqrt()).xz();
            let mut sum = Vec3::ZERO;
            for sector in 0..SECTORS {
                let cosine = heading.dot(Vec2::new(DIRECTIONS[0][sector], DIRECTIONS[1][sector]));
                let weight = max(cosine - VIEW_BLUR_COSINE, 0.0);
                sum += Vec3::new(self.skyline[sector], max(1.0 - self.lost_upright[sector], 0.0), 1.0) * weight;
            }
            sum.xy() / max(sum.z, TINY)
        };
        View { columns: from_fn(column), surroundings: self.surroundings() }
    }
}

impl View {
    /// The mean radiance round a direction. `aside` and `up` are its components along the sill and upward, and `spread` is the
    /// angle that the window takes, in radians.
    #[inline]
    pub fn radiance(&self, aside: f32, up: f32, spread: f32) -> f32 {
        let place = (aside + 1.0) / 2.0 * (VIEW_COLUMNS - 1) as f32;
        let column = (place as usize).min(VIEW_COLUMNS - 2);
        let Vec2 { x: skyline, y: open } = self.columns[column].lerp(self.columns[column + 1], place - column as f32);
        let share_over = |sine: f32| ((up - sine) / max(spread, MIN_SKYLINE_BLUR) + 0.5).clamp(0.0, 1.0);
        let sky = open * share_over(skyline);
        let ground = 1.0 - share_over(0.0);
        sky + (GROUND_RADIANCE * ground + FACING_WALL_RADIANCE * (1.0 - sky - ground)) * self.surroundings
    }
}

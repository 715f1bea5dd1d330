//! The stages of a bake, each alone and on one thread, with the built-in kit. Divide by twelve for one house.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use housegen::Bake;

const STREET: &str = include_str!("../plans/reference-street.json");
const HOUSES: u64 = 12;

fn street(layout: &str) -> Bake {
    let mut street: serde_json::Value = serde_json::from_str(STREET).expect("the street is JSON");
    for house in street["houses"].as_array_mut().into_iter().flatten() {
        house["layout"] = layout.into();
    }
    let file = tempfile::NamedTempFile::new().expect("there is a folder for temporary files");
    serde_json::to_writer(&file, &street).expect("it has room");
    Bake::prepare(&[file.path().into()], Default::default()).expect("the street is sound")
}

fn stages(criterion: &mut Criterion) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    for layout in ["rows", "dwelling"] {
        let bake = street(layout);
        let mut group = criterion.benchmark_group(layout);
        group.throughput(Throughput::Elements(HOUSES)).sample_size(20);
        for (name, mut stage) in housegen::internal::benchmarks::stages(&bake) {
            group.bench_function(name, |bencher| bencher.iter(|| one_thread.install(&mut stage)));
        }
    }
}

/// The allocator that the `housegen` binary uses, so that the timings match it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

criterion_group!(benches, stages);
criterion_main!(benches);

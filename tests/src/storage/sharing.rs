//! What an owner's runs share is stored once, and goes with the last of them.

use std::process::Stdio;

use briefwire_bus::{Bus, Form, Sharing};
use briefwire_protocol::{BlobRef, RunId};
use serde_json::json;
use tokio::io::AsyncReadExt;

use super::{BLOBS, KEPT};
use crate::support::{Cluster, Home, ROLES, example, traced_bundle, until};

fn run(id: &str) -> RunId {
    id.parse().unwrap()
}

fn of(owner: &str) -> Sharing {
    Sharing::new(Some(owner), Form::Compressed)
}

/// Words that repeat no more than prose does.
fn text(seed: u64, bytes: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let letter = |at| match at {
        _ if at % 600 == 599 => b'\n',
        _ if random.u8(..6) == 0 => b' ',
        _ => random.lowercase() as u8,
    };
    (0..bytes).map(letter).collect()
}

async fn stored_bytes(cluster: &Cluster) -> u64 {
    let mut bytes = 0;
    for stream in KEPT {
        bytes += cluster.stream(stream).await.cached_info().state.bytes;
    }
    bytes
}

/// As a program with an ordinary NATS client does.
async fn read_from_outside(cluster: &Cluster, run: &str, sha256: &str) -> Vec<u8> {
    let store = cluster.jetstream().get_object_store("BRIEFWIRE_BLOBS").await.unwrap();
    let mut bytes = Vec::new();
    store.get(format!("{run}/{sha256}")).await.unwrap().read_to_end(&mut bytes).await.unwrap();
    bytes
}

#[tokio::test]
async fn a_second_brief_stores_under_a_tenth_and_deleting_both_frees_all() {
    let cluster = Cluster::new().await;
    let (home, _workers) = (&cluster.home, cluster.roles(ROLES).await);
    let page =
        [b"<!doctype html><title>Notes</title><p>Notes.</p><!--", &text(1, 4 << 20)[..], b"-->"];
    home.write("notes.html", page.concat());
    let mut sizes = Vec::new();
    for id in ["first", "second"] {
        home.brief(&["--sources", "notes.html", "--id", id, "--out", id]).await.exits(0);
        cluster.idle().await;
        sizes.push(stored_bytes(&cluster).await);
    }
    assert!(sizes[0] < 4 << 20 && sizes[1] - sizes[0] < sizes[0] / 10, "{sizes:?}");

    home.run(&["delete", "first"]).await.exits(0);
    home.run(&["replay", "second", "--out", "again"]).await.exits(0);
    for source in traced_bundle(&home.path("second")).draft.sources {
        let text = read_from_outside(&cluster, "second", &source.sha256).await;
        assert_eq!(BlobRef::of(&text).sha256, source.sha256);
    }
    let pdf = std::fs::read(home.path("second/brief.pdf")).unwrap();
    assert!(read_from_outside(&cluster, "second", &BlobRef::of(&pdf).sha256).await == pdf);

    home.run(&["delete", "second"]).await.exits(0);
    assert_eq!(stored_bytes(&cluster).await, 0);
}

#[tokio::test]
async fn a_clients_upload_is_shared_too_and_uploading_it_again_harms_no_other_run() {
    let cluster = Cluster::new().await;
    let (_workers, bus) = (cluster.roles(ROLES).await, cluster.bus().await);
    let store = cluster.jetstream().get_object_store("BRIEFWIRE_BLOBS").await.unwrap();
    let files = std::fs::read_dir(example("dunmarrick")).unwrap().map(|it| it.unwrap().path());
    let file = files.max_by_key(|it| it.metadata().unwrap().len()).unwrap();
    let (name, bytes) = (file.file_name().unwrap().to_str(), std::fs::read(&file).unwrap());
    let blob = BlobRef::of(&bytes);
    let upload = async |id: &str| {
        store.put(format!("{id}/{}", blob.sha256).as_str(), &mut &bytes[..]).await.unwrap();
    };
    for id in ["a", "b"] {
        upload(id).await;
        let documents = json!([{"name": name, "upload": blob}]);
        let request = json!({"company_name": "Dunmarrick", "request_id": id, "documents": documents, "on_escalation": "proceed"});
        cluster.request(request).await;
        until("the run", async || bus.has_ended(&run(id)).await.unwrap()).await;
        assert!(bus.sharing_of(&run(id), &blob.sha256).await.unwrap().is_some());
    }

    upload("a").await;
    cluster.home.run(&["delete", "a"]).await.exits(0);
    assert!(bus.get_bytes(&run("b"), &blob).await.unwrap() == bytes);
}

#[tokio::test]
async fn owners_share_nothing_and_what_outsiders_read_becomes_plain() {
    let cluster = Cluster::new().await;
    let (bus, bytes) = (cluster.bus().await, text(2, 100_000));
    let blob = bus.share(&run("anns"), &of("ann"), &bytes).await.unwrap();
    let once = stored_bytes(&cluster).await;
    bus.share(&run("bobs"), &of("bob"), &bytes).await.unwrap();
    assert!(stored_bytes(&cluster).await > once * 19 / 10);

    bus.remove_blob(&run("bobs"), &blob.sha256).await.unwrap();
    bus.tidy().await.unwrap();
    assert_eq!(stored_bytes(&cluster).await, once);

    bus.share(&run("plain"), &Sharing::new(Some("ann"), Form::Plain), &bytes).await.unwrap();
    bus.share(&run("later"), &of("ann"), &bytes).await.unwrap();
    assert!(read_from_outside(&cluster, "plain", &blob.sha256).await == bytes);
    assert!(bus.get_bytes(&run("anns"), &blob).await.unwrap() == bytes);
}

/// Stops `work` at a random point, as a kill would.
async fn cut_short<T>(random: &mut fastrand::Rng, work: impl Future<Output = T>) -> Option<T> {
    let (mut work, mut steps) = (std::pin::pin!(work), random.u8(..24));
    std::future::poll_fn(|context| match steps.checked_sub(1) {
        None => std::task::Poll::Ready(None),
        Some(left) => {
            steps = left;
            work.as_mut().poll(context).map(Some)
        }
    })
    .await
}

async fn store_and_delete(bus: &Bus, seed: u64, documents: &[Vec<u8>]) {
    let (mut random, id) = (fastrand::Rng::with_seed(seed), run(&format!("run-{seed}")));
    for _ in 0..60 {
        let bytes = random.choice(documents).unwrap();
        let sharing = Sharing::new(None, random.choice([Form::Plain, Form::Compressed]).unwrap());
        if let Some(stored) = cut_short(&mut random, bus.share(&id, &sharing, bytes)).await {
            cut_short(&mut random, bus.tidy()).await;
            assert!(bus.get_bytes(&id, &stored.unwrap()).await.unwrap() == *bytes);
        }
        bus.remove_blob(&id, &BlobRef::of(bytes).sha256).await.unwrap();
        cut_short(&mut random, bus.tidy()).await;
    }
}

#[tokio::test]
async fn racing_and_killed_writers_and_deleters_lose_nothing_and_leave_nothing() {
    let cluster = Cluster::new().await;
    let documents = [text(3, 5_000), text(4, 9_000)];
    let racer = async |seed| store_and_delete(&cluster.bus().await, seed, &documents).await;
    futures::future::join_all((0..4).map(racer)).await;

    // As after a restart, when no writer of before can be alive.
    let bus =
        cluster.bus().await.on_private_broker(&cluster.home.path(""), Some(chrono::Utc::now()));
    bus.tidy().await.unwrap();
    assert_eq!(cluster.stored(BLOBS).await, 0);
}

#[tokio::test]
async fn an_upload_under_way_is_spared_and_a_killed_one_goes_at_the_next_start() {
    let home = Home::new().await;
    let mut cluster = Cluster::at(home).await;
    let bus = cluster.bus().await;
    cluster.publish("$O.BRIEFWIRE_BLOBS.C.OfAnotherClient", "its first chunk").await;
    bus.tidy().await.unwrap();
    assert_eq!(cluster.stored(BLOBS).await, 1);

    cluster.home.write("big.txt", text(5, 30 << 20));
    let brief = ["brief", "Alder", "--sources", "big.txt", "--id", "killed"];
    let uploader = cluster.home.spawn("briefwire", &brief, Stdio::null());
    while cluster.stored(BLOBS).await < 3 {}
    uploader.kill().await;
    cluster.server.kill().await.unwrap();

    let next = Home::new().await;
    std::fs::create_dir_all(next.path("data")).unwrap();
    std::fs::rename(cluster.home.path("store"), next.path("data/broker")).unwrap();
    next.run(&["delete", "killed", "--data-dir", "data"]).await.exits(0);
    std::fs::remove_dir_all(next.path("data/broker/ports")).unwrap();
    std::fs::rename(next.path("data/broker"), next.path("store")).unwrap();
    assert_eq!(Cluster::at(next).await.stored(BLOBS).await, 0);
}

#[tokio::test]
async fn an_upload_is_as_old_as_the_last_time_that_it_was_sent() {
    let cluster = Cluster::new().await;
    let (bus, run) = (cluster.bus().await, run("a"));
    for bytes in [text(1, 100), text(1, 50_000)] {
        let mut times = Vec::new();
        for _ in 0..2 {
            let blob = bus.share(&run, &of("ann"), &bytes).await.unwrap();
            times.push(bus.blob_stored_at(&run, &blob.sha256).await.unwrap());
            assert_eq!(bus.get_bytes(&run, &blob).await.unwrap(), bytes);
        }
        assert!(times[0] < times[1]);
    }
}

use loremesh_proto::game::v1::{ArchivedEntry, ArchivedGame, Checkpoint, Lineage, StoredSetup};

use super::*;
use crate::store::state_hash;

fn game() -> ArchivedGame {
    let setup = Some(StoredSetup { party_edits: 1, ..StoredSetup::default() });
    ArchivedGame { id: "a".repeat(32), revision: 3, head: 2, setup, ..ArchivedGame::default() }
}

fn entry(id: u64, parent: u64) -> ArchivedEntry {
    let lineage = Some(Lineage { parent, ..Lineage::default() });
    ArchivedEntry { id, lineage, state_hashes: vec![state_hash(b"s"); 3], ..Default::default() }
}

fn checkpoint(entry_id: u64) -> Record {
    Record::Checkpoint(Checkpoint { name: "inn".into(), entry_id, turn_count: 0 })
}

fn records() -> Vec<Record> {
    vec![
        Record::State(b"s".into()),
        Record::Entry(entry(1, 0)),
        Record::Entry(entry(2, 1)),
        Record::PartyEdit(Vec::new()),
        checkpoint(2),
    ]
}

async fn file(records: Vec<Record>) -> Vec<u8> {
    write(stream::iter(records).map(Ok)).try_concat().await.unwrap()
}

async fn read(file: &[u8], chunk_bytes: usize) -> Result<Vec<Record>> {
    let chunks = stream::iter(file.chunks(chunk_bytes)).map(|chunk| Ok(chunk.to_vec()));
    let (mut reader, mut records) = (Reader::open(chunks).await?, Vec::new());
    while let Some(record) = reader.next().await? {
        records.push(record);
    }
    Ok(records)
}

#[tokio::test]
async fn a_file_reads_the_same_in_parts_of_any_size() {
    let long = [records(), vec![Record::State(vec![7; CHUNK_BYTES]), checkpoint(1)]].concat();
    let file = file(long.clone()).await;
    for chunk_bytes in [1, 7, 4096, file.len()] {
        assert_eq!(read(&file, chunk_bytes).await.unwrap(), long);
    }
}

#[tokio::test]
async fn every_cut_every_changed_bit_and_any_tail_is_refused() {
    let file = file(records()).await;
    for length in 0..file.len() {
        let refusal = read(&file[..length], 16).await.unwrap_err();
        assert_eq!(refusal.code(), Some(Code::DamagedExport), "cut to {length}");
    }
    for bit in 0..file.len() * 8 {
        let mut changed = file.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(read(&changed, 16).await.is_err(), "bit {bit}");
    }
    assert!(read(&[&file[..], b"\n"].concat(), 16).await.is_err());
}

#[tokio::test]
async fn a_newer_format_is_named() {
    let mut file = file(records()).await;
    file[MAGIC.len() + 1] += 1;
    assert_eq!(read(&file, 16).await.unwrap_err().code(), Some(Code::NewerFormat));
}

#[test]
fn records_must_make_a_whole_tree() {
    let check = |records: &[Record]| {
        let mut tree = Tree::of(&game())?;
        records.iter().try_for_each(|record| tree.add(record))?;
        tree.finish()
    };
    assert_eq!(check(&records()).unwrap().id, 2);
    for needed in 0..4 {
        let mut fewer = records();
        fewer.remove(needed);
        assert!(check(&fewer).is_err(), "without record {needed}");
    }
    let after_no_turn = Some(Lineage { parent: 2, latest_turn: 2, ..Lineage::default() });
    let misfits = [
        Record::Entry(entry(3, 3)),
        Record::Entry(entry(3, 0)),
        Record::Entry(entry(4, 2)),
        Record::Entry(ArchivedEntry { lineage: after_no_turn, ..entry(3, 2) }),
        Record::Entry(ArchivedEntry { carry: vec![0xff], ..entry(3, 2) }),
        Record::Entry(ArchivedEntry { turn: vec![0xff], ..entry(3, 2) }),
        Record::Game(game()),
    ];
    for misfit in misfits.into_iter().chain(records()) {
        assert!(check(&[records(), vec![misfit.clone()]].concat()).is_err(), "{misfit:?}");
    }
    assert!(check(&[records(), vec![Record::Entry(entry(3, 1))]].concat()).is_ok());
    assert!(Tree::of(&ArchivedGame { id: "../x".into(), ..game() }).is_err());
}

#[tokio::test]
async fn a_record_may_be_16_mib_and_a_file_4_gib() {
    // A record of a state is its bytes, a byte of tag and four of length.
    for (bytes, fits) in [(MESSAGE_BYTES - 5, true), (MESSAGE_BYTES - 4, false)] {
        let file = file(vec![Record::State(vec![0; bytes])]).await;
        assert_eq!(read(&file, CHUNK_BYTES).await.is_ok(), fits);
    }
    let file = file(records()).await;
    for (whole, refusal) in [(4 << 30, None), ((4 << 30) + 1, Some(Code::TooLarge))] {
        let mut reader = Reader::open(stream::iter([Ok(file.clone())])).await.unwrap();
        reader.bytes_read += whole - file.len() as u64;
        let mut next = reader.next().await;
        while let Ok(Some(_)) = next {
            next = reader.next().await;
        }
        assert_eq!(next.err().and_then(|error| error.code()), refusal);
    }
}

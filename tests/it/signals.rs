//! Each ranking signal by itself, whatever its weight.

use std::collections::BTreeSet;

use clap::{Args, Command, FromArgMatches};
use moatless_mcp::cli::Flags;
use moatless_mcp::search::rank::signals::{OfChunk, OfFile, OfQuery};
use moatless_mcp::search::rank::{Filter, Query, Shortlist, shortlist};
use moatless_mcp::work::Control;
use moatless_mcp::workspace::{WorkspaceAdapter, Workspaces};

use crate::harness::Project;

const QUEUE: &str = r#"from backoff import next_delay

MOST_JOBS = 9


class RetryQueue:
    """Holds each failed job."""

    def push_job(self, job):
        self.jobs.append(job)

    def drain(self):
        for job in self.jobs:
            sleep(next_delay(job))
        raise Stalled("worker stopped answering requests")
"#;
const TRACEBACK: &str = "Fails\nFile \"/x/app/backoff.py\", line 2, in f\nFile \"/x/app/retry_queue.py\", line 14, in g";
const DECOY: &str = "other/misc.py";
const TARGET: &str = "app/retry_queue.py";

/// Every file has `widget`, so that a query with it lists them all.
const FILES: [(&str, &str); 13] = [
    (TARGET, QUEUE),
    (DECOY, "def unrelated():\n    return 1\n"),
    ("app/backoff.py", "def next_delay(attempt):\n    return 2 ** attempt\n"),
    ("app/netconf.py", "def load():\n    pass\n"),
    ("app/internal/deep/util.py", "def load():\n    pass\n"),
    ("api/v1/view.py", "def load():\n    pass\n"),
    ("api/v2/view.py", "def load():\n    pass\n"),
    ("lib/ring.cc", "void spin() {\n\n\n\n\n}\n"),
    ("lib/wheel.rs", "fn spin() {}\n\nmod tests {\n    fn spin_works() {}\n}\n"),
    ("tests/test_backoff.py", "def test_jitter():\n    assert jitter\n"),
    ("docs/guide.md", "Words.\n"),
    ("examples/demo.py", "def load():\n    pass\n"),
    ("settings.toml", "a = 1\n"),
];

/// A signal, a query, and a file that must have more of it than the decoy.
const OF_FILES: &[(&[OfFile], &str, &str)] = {
    use OfFile::*;
    &[
        (
            &[
                Chunk, ChunkLead, NextChunks, ChunkCover, Joint, Whole, WholeLead, Cover, Topic,
                ChunkCode, WholeCode,
            ],
            "job",
            TARGET,
        ),
        (&[ChunkProse, TypeChunk], "failed", TARGET),
        (&[NameSpelled, Outline, CompoundLead], "pushing jobs", TARGET),
        (&[Stem, StemLead, StemAll, StemWhole, StemRare, StemOwn], "retry queues", TARGET),
        (&[StemLetters], "network configuration", "app/netconf.py"),
        (&[Folder], "app", TARGET),
        (&[DefinesType, DefinesLead, DefinesLarge], "RetryQueue", TARGET),
        (&[DefinesFunction, DefinesMember], "RetryQueue.push_job", TARGET),
        (&[DefinesOther], "MOST_JOBS", TARGET),
        (&[DefinesWord], "drain", TARGET),
        (&[PathNamed, LastFrame], TRACEBACK, TARGET),
        (&[PathNamed], "app.backoff.missing", "app/backoff.py"),
        (&[Phrase], "worker stopped answering", TARGET),
        (&[Quoted], "Stalls\nsleep(next_delay(job))", TARGET),
        (&[Tested], "jitter", "app/backoff.py"),
        (&[Size, Chunks], "", TARGET),
        (&[Bodies], "", "lib/ring.cc"),
        (&[Depth], "", "app/internal/deep/util.py"),
        (&[Older], "", "api/v1/view.py"),
        (&[Test], "", "tests/test_backoff.py"),
        (&[Docs], "", "docs/guide.md"),
        (&[Example], "", "examples/demo.py"),
        (&[Other], "", "settings.toml"),
        (&[Asked], "documentation of", "docs/guide.md"),
    ]
};

/// A signal, a query, a file, and the line at which the chunk with the most of it starts.
const OF_CHUNKS: &[(&[OfChunk], &str, &str, u32)] = {
    use OfChunk::*;
    &[
        (&[Text, Lead, Cover, CoverExact, Code, Local], "append", TARGET, 9),
        (&[Prose, Type], "failed", TARGET, 6),
        (&[Name, NameLead, Spelled, Pair, LocalName, Callable], "pushing jobs", TARGET, 9),
        (&[Mentioned, MentionedLead], "push_job", TARGET, 9),
        (&[Scope, OwnerMentioned], "RetryQueue", TARGET, 9),
        (&[AtLine], TRACEBACK, TARGET, 12),
        (&[Phrase, Size], "worker stopped answering", TARGET, 12),
        (&[Test], "spin", "lib/wheel.rs", 4),
    ]
};

/// A signal, and two queries of which the first must have more of it.
const OF_QUERIES: &[(OfQuery, &str, &str)] = &[
    (OfQuery::Length, "push a job onto the queue", "push job"),
    (OfQuery::StopWords, "where is the job", "push job"),
    (OfQuery::Unknown, "zebra job", "push job"),
    (OfQuery::Defines, "the RetryQueue", "append job"),
    (OfQuery::StemAll, "retry queue", "append job"),
    (OfQuery::NameSpelled, "push job", "append sleep"),
    (OfQuery::CoverExact, "append job", "append sleep"),
];

struct Bench {
    workspace: std::sync::Arc<WorkspaceAdapter>,
    _project: Project,
}

impl Bench {
    fn new() -> Self {
        let project = Project::new(&[]);
        FILES.iter().for_each(|(path, text)| project.write(path, format!("{text}\n\n# widget\n")));
        let (root, cache) = (project.root.clone(), project.cache());
        let line = [
            "test".as_ref(),
            "--workspace".as_ref(),
            root.as_os_str(),
            "--cache-dir".as_ref(),
            cache.as_os_str(),
        ];
        let matches = Flags::augment_args(Command::new("test")).get_matches_from(line);
        let settings = Flags::from_arg_matches(&matches).unwrap().settings().unwrap();
        let workspace = Workspaces::open(settings).unwrap().first();
        workspace.start();
        workspace.wait_for_index(None, &Control::default());
        Self { workspace, _project: project }
    }

    fn measure<T>(&self, query: &str, read: impl Fn(&Shortlist) -> T) -> T {
        let (query, control) =
            (Query::parse(&format!("{query} widget")).unwrap(), Control::default());
        let found = self.workspace.search(None, &control, |scope| {
            Ok(read(&shortlist(scope, &query, &Filter::default(), None, 20)))
        });
        found.unwrap()
    }
}

#[test]
fn each_signal_of_a_file_favours_the_file_that_has_it() {
    let bench = Bench::new();
    for (signals, query, path) in OF_FILES {
        let of = |path: &str| {
            bench.measure(query, |it| {
                it.candidates.iter().find(|it| it.file.path() == path).unwrap().signals
            })
        };
        let (own, decoy) = (of(path), of(DECOY));
        for &signal in *signals {
            assert!(own[signal] > decoy[signal], "{signal:?} for {query}");
        }
    }
}

#[test]
fn each_signal_of_a_chunk_favours_the_chunk_that_has_it() {
    let bench = Bench::new();
    for (signals, query, path, line) in OF_CHUNKS {
        for &signal in *signals {
            let best = bench.measure(query, |it| {
                let chunks =
                    &it.candidates.iter().find(|it| it.file.path() == *path).unwrap().chunks;
                let best = chunks
                    .iter()
                    .rev()
                    .max_by(|a, b| a.signals[signal].total_cmp(&b.signals[signal]));
                best.filter(|it| it.signals[signal] > 0.0).map(|it| it.chunk.start_line)
            });
            assert_eq!(best, Some(*line), "{signal:?} for {query}");
        }
    }
}

#[test]
fn each_signal_of_a_query_tells_two_queries_apart() {
    let bench = Bench::new();
    for (signal, more, less) in OF_QUERIES {
        let of = |query| bench.measure(query, |it| it.signals[*signal]);
        assert!(of(more) > of(less), "{signal:?}");
    }
}

#[test]
fn every_signal_has_a_row_of_weights_and_a_test() {
    let levels = [("file", OfFile::NAMES), ("chunk", OfChunk::NAMES), ("query", OfQuery::NAMES)];
    let all: Vec<String> = levels
        .iter()
        .flat_map(|(level, names)| names.iter().map(move |name| format!("{level}.{name}")))
        .collect();
    let rows = include_str!("../../src/search/rank/weights.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    assert_eq!(rows.map(|row| row.split(' ').next().unwrap()).collect::<Vec<_>>(), all);

    let mut tested = BTreeSet::from(["query.Bias".to_owned()]);
    tested.extend(OF_FILES.iter().flat_map(|it| it.0).map(|it| format!("file.{it:?}")));
    tested.extend(OF_CHUNKS.iter().flat_map(|it| it.0).map(|it| format!("chunk.{it:?}")));
    tested.extend(OF_QUERIES.iter().map(|it| format!("query.{:?}", it.0)));
    // Those of vectors are tested with a model, in `vectors`.
    let untested: Vec<&String> =
        all.iter().filter(|it| !tested.contains(*it) && !it.contains(".Near")).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

//! What the fuzz targets share: a way to cut an input into fields, and a small workspace.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use moatless_mcp::fs::Policy;
use moatless_mcp::workspace::{Settings, Workspaces};

pub const FILES: [(&str, &str); 5] = [
    ("a.py", "class A:\n    def b(self):\n        return c('é')\n\n\ndef c(d):\n    pass\n"),
    ("s/b.rs", "struct A;\r\nimpl A {\r\n    /// 説明\r\n    fn b() { c() }\r\n}"),
    ("s/[id]/c.ts", "export const c = () => new A().b();\n"),
    ("d.md", "# A\n\nb and c\n"),
    ("e", ""),
];

/// Holds [`FILES`], in a temporary folder.
pub static WORKSPACE: LazyLock<Arc<Workspaces>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap().keep();
    let (root, cache) = (folder.join("workspace"), folder.join("cache"));
    for (path, text) in FILES {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    let settings = Settings {
        workspaces: vec![root],
        packages: false,
        idle_time: Duration::MAX,
        fallback_folder: ".".into(),
        policy: Policy {
            allow_hidden: true,
            allow_version_control: true,
            forbidden_dirs: Vec::new(),
            max_file_size: 1 << 20,
            private_dirs: Vec::new(),
        },
        cache_dir: cache.clone(),
        max_cache_size: u64::MAX,
        data_dir: cache,
        watch: Default::default(),
        embedding: Default::default(),
        max_vector_scan: usize::MAX,
        read_only: true,
        tools: None,
        max_results: 3,
        search_timeout: Duration::from_secs(5),
        // Small, so that answers are often cut.
        max_output: Some(300),
        call_time: None,
    };
    Arc::new(Workspaces::open(settings).unwrap())
});

/// The first `N - 1` fields end at a 0xFF, which no UTF-8 holds. The last is the rest.
pub fn fields<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut fields = input.splitn(N, |&byte| byte == 0xFF);
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

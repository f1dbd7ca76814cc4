const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;

/// Bounds on outside input. Each has a setting of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Limits {
    pub max_request_bytes: u64,
    pub max_json_depth: usize,
    pub max_name_chars: usize,
    /// Also after decompression.
    pub max_document_bytes: u64,
    pub max_pages: u32,
    pub max_read_seconds: u64,
    pub max_documents: usize,
    pub max_run_bytes: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        max_request_bytes: 512 * KIB,
        max_json_depth: 64,
        max_name_chars: 200,
        max_document_bytes: 100 * MIB,
        max_pages: 5_000,
        max_read_seconds: 120,
        max_documents: 2_000,
        max_run_bytes: 1024 * MIB,
    };
}

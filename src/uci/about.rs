use crate::simd::CpuLevel;

/// The version, the commit if the build knew it, and the CPU level in use.
pub fn about() -> String {
    let commit = option_env!("FERZ_COMMIT").map(|commit| format!(", commit {commit}")).unwrap_or_default();
    format!("Ferz {}{commit}, CPU level {}", env!("CARGO_PKG_VERSION"), CpuLevel::best().name())
}

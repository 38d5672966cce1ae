//! The XLA compiler and the tools that it runs.

use super::libraries::framework_with_cuda;
use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix, is_word};
use crate::remedy::prose::{list, naming, phrase, quote, quoted_or};
use crate::remedy::system::{FIRST_PIP_CUDA, System};
use crate::remedy::versions::{Architecture, Series, cuda_for_ptx};
use crate::{Diagnosis, Platform, Retry, Version};

/// XLA passes over this release of `ptxas` as if it were absent.
const MISCOMPILING_PTXAS: &str = "12.3.103";

/// Every JAX that runs on this Python looks for CUDA in pip's folders.
const FIRST_PYTHON_OF_PIP_JAX: Series = (3, 12);

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    Some(match diagnosis {
        Diagnosis::LibdeviceNotFound { searched, .. } => libdevice(searched, system),
        Diagnosis::PtxasNotFound { searched } => ptxas_missing(searched, system),
        Diagnosis::PtxasIncompatible { loaded, target } => ptxas_incompatible(loaded, target.as_deref(), system),
        Diagnosis::XlaUnsupportedOp { op } => {
            Advice::new(format!("XLA cannot compile {}.", quoted_or(op, "one of the ops or shapes in this function")))
                .then_if(system.may_be_tensorflow(), "turn-off-jit")
                .then("static-shapes")
        }
        Diagnosis::XlaFlagInvalid { variable, flags, value } => {
            invalid_flags(variable.as_deref(), flags, value.as_deref())
        }
        Diagnosis::JitCompilationFailed { op } => {
            Advice::new(format!("XLA failed to compile GPU code{}. The log does not show why.", naming(" for {}", op)))
                .then("show-compiler-warnings")
                .then_if(uses_pip_cuda(&[], system), libdevice_wheel(&[], system))
                .then_if(system.may_be_tensorflow(), "turn-off-jit")
                .retry(Retry::Unknown)
        }
        _ => return None,
    })
}

/// Whether this build looks in pip's folders by itself: the search list tells, or else the release.
fn uses_pip_cuda(searched: &[String], system: &System) -> bool {
    if system.is_windows() || system.has(Platform::Jetson) {
        return false;
    }
    if searched.is_empty() {
        return system.is_jax() && system.is_python_from(FIRST_PYTHON_OF_PIP_JAX)
            || system.is_tensorflow_from(FIRST_PIP_CUDA);
    }
    searched.iter().any(|folder| folder.contains("nvidia/cuda_nvcc") || folder.contains("nvidia/cu13"))
}

/// The major CUDA release. Some builds list their own toolkit's folder among those searched.
fn cuda_major(searched: &[String], system: &System) -> u64 {
    let lists = |part: &str| searched.iter().any(|folder| folder.contains(part));
    match (lists("nvidia/cu13"), lists("/cuda-11."), lists("nvidia/cuda_nvcc")) {
        (true, _, _) => 13,
        (_, true, _) => 11,
        (_, _, true) => system.cuda_major().min(12),
        _ => system.cuda_major(),
    }
}

/// The wheel that holds `ptxas`. There is none before CUDA 11.
fn nvcc_wheel(cuda_major: u64) -> &'static str {
    match cuda_major {
        ..=11 => "nvidia-cuda-nvcc-cu11",
        12 => "nvidia-cuda-nvcc-cu12",
        _ => "nvidia-cuda-nvcc",
    }
}

/// The folder under `nvidia/` that the compiler's wheels install into.
fn wheel_folder(cuda_major: u64) -> &'static str {
    if cuda_major >= 13 { "cu13" } else { "cuda_nvcc" }
}

fn libdevice_wheel(searched: &[String], system: &System) -> Fix {
    let major = cuda_major(searched, system);
    let package = if major >= 13 { "nvidia-nvvm" } else { nvcc_wheel(major) };
    fix("install-libdevice-wheel").with("package", package).with("folder", wheel_folder(major))
}

/// For a build that does not look in pip's folders: the wheel in a folder of its own, and the flag.
fn private_toolkit(searched: &[String], system: &System) -> Fix {
    // A build that searched no pip folder is older than TensorFlow 2.14, and so than CUDA 12.
    let major = if searched.is_empty() { system.cuda().map(|cuda| cuda.major().min(12)) } else { Some(11) };
    fix("download-xla-toolkit").maybe("package", major.map(nvcc_wheel))
}

fn libdevice(searched: &[String], system: &System) -> Advice {
    let places = match searched.iter().filter(|folder| !folder.trim().is_empty()).count() {
        0 | 1 => String::new(),
        count => format!(" It is in none of the {count} directories searched."),
    };
    let advice = Advice::new(format!(
        "XLA cannot find `libdevice.10.bc`, the CUDA math library that it needs to compile GPU code.{places}"
    ));
    if system.is_windows() {
        return advice.then("copy-libdevice-here").then(private_toolkit(searched, system));
    }
    let uses_pip = uses_pip_cuda(searched, system);
    let is_keras_2_with_xla = system.is_tensorflow_from((2, 11)) && system.is_tensorflow_before((2, 16));
    advice
        .then_if(uses_pip, libdevice_wheel(searched, system))
        .then_if(uses_pip && system.has(Platform::Conda), "install-nvcc-conda")
        .then("point-xla-at-libdevice")
        .then_if(!uses_pip && !system.has(Platform::Jetson), private_toolkit(searched, system))
        .then_if(is_keras_2_with_xla, "legacy-optimizer")
}

fn ptxas_missing(searched: &[String], system: &System) -> Advice {
    let uses_pip = uses_pip_cuda(searched, system);
    // Nothing can be downloaded for a CUDA that the log does not show.
    let prefers_download = system.has(Platform::Conda) && (uses_pip || !searched.is_empty() || system.cuda().is_some());
    Advice::new("XLA cannot find or run `ptxas`, the CUDA assembler that turns its output into GPU code.")
        .then_if(uses_pip, fix("install-ptxas-wheel").with("package", nvcc_wheel(cuda_major(searched, system))))
        .then_if(system.has(Platform::Container), "use-devel-image")
        .then_if(prefers_download && !system.is_windows() && cuda_major(searched, system) == 12, "install-nvcc-conda")
        .then_if(!uses_pip && prefers_download, private_toolkit(searched, system))
        .then("put-toolkit-on-path")
        .then_all(framework_with_cuda(system).filter(|_| !uses_pip && system.is_jax()))
        .then_if(!uses_pip && !prefers_download && !system.has(Platform::Jetson), private_toolkit(searched, system))
}

fn ptxas_incompatible(version: &Option<Version>, target: Option<&str>, system: &System) -> Advice {
    let needed = target.and_then(cuda_for_target);
    let release = phrase(" {}", version);
    let summary = if version.as_ref().is_some_and(|version| version.as_str() == MISCOMPILING_PTXAS) {
        format!("`ptxas`{release} has a known bug, so XLA refuses it.")
    } else {
        format!(
            "the `ptxas`{release} that XLA found is too old for {}.{}",
            match target.and_then(Version::parse) {
                Some(capability) => format!("compute capability {capability}"),
                None => quoted_or(&target, "this GPU or this build"),
            },
            phrase(" That needs CUDA {} or later.", &needed)
        )
    };
    let major = needed.as_ref().map_or(0, Version::major).max(system.cuda_major());
    let package = format!("{}{}", nvcc_wheel(major), phrase(">={}", &needed));
    Advice::new(summary).then("remove-old-ptxas").then_if(
        !system.has(Platform::Jetson),
        fix("upgrade-ptxas-wheel").with("package", package).with("folder", wheel_folder(major)),
    )
}

/// The first CUDA release that knows a target such as `sm_90a`, a capability such as `8.6`, or `PTX 8.4`.
fn cuda_for_target(target: &str) -> Option<Version> {
    let for_gpu = |capability: &Version| Architecture::of(capability).map(|gpu| gpu.first_cuda);
    if target.starts_with("sm_") {
        return for_gpu(&Version::of_gpu_target(target.trim_end_matches(char::is_alphabetic))?);
    }
    match target.strip_prefix("PTX ") {
        Some(version) => cuda_for_ptx(version),
        None => for_gpu(&Version::parse(target)?),
    }
}

fn invalid_flags(variable: Option<&str>, flags: &[String], value: Option<&str>) -> Advice {
    let variable = if variable == Some("TF_XLA_FLAGS") { "TF_XLA_FLAGS" } else { "XLA_FLAGS" };
    let clear = fix("clear-xla-flags").with("variable", variable);
    if let (Some(value), [flag]) = (value, flags) {
        return Advice::new(format!(
            "`{variable}` gives the flag {} a value that it does not take: {}.",
            quote(flag),
            quote(value)
        ))
        .then(fix("correct-xla-flag").with("variable", variable).word("flag", Some(flag)))
        .then(clear);
    }
    let names: Option<Vec<&str>> = flags.iter().flat_map(|flag| flag.split_whitespace()).map(flag_name).collect();
    let removal = names.filter(|names| !names.is_empty()).map(|names| {
        let other = if variable == "XLA_FLAGS" { "TF_XLA_FLAGS" } else { "XLA_FLAGS" };
        fix("remove-xla-flags").with("variable", variable).with("other", other).with("names", names.join("|"))
    });
    let refused = list(flags).unwrap_or_else(|| "a flag".to_owned());
    Advice::new(format!("`{variable}` holds {refused}, which this release of XLA does not accept."))
        .then_all(removal)
        .then(clear)
}

/// The name in `--name=value`, if it can stand in a regular expression as it is.
fn flag_name(flag: &str) -> Option<&str> {
    let name = flag.strip_prefix("--")?.split('=').next()?;
    (is_word(name) && !name.contains(['.', '+'])).then_some(name)
}

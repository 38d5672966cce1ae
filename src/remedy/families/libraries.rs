//! Native libraries that are missing or do not fit: CUDA's, and the system's.

use super::cudnn;
use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix};
use crate::remedy::prose::{list, naming, phrase, quoted_or};
use crate::remedy::system::{FIRST_PIP_CUDA, LAST_WINDOWS_GPU, System};
use crate::remedy::versions::{CudaRange, Release, jetpack_with_cuda, series, working_and_cuda};
use crate::{Component, Diagnosis, Platform, Version};

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    let is_conda = system.has(Platform::Conda);
    Some(match diagnosis {
        Diagnosis::CudaLibraryMissing { libraries } => cuda_missing(libraries, system),
        Diagnosis::CudnnVersionMismatch { loaded, compiled, required, library } => {
            match required.as_ref().or(compiled.as_ref()) {
                Some(needed) => cudnn::mismatch(loaded.as_ref(), needed, compiled.as_ref(), system),
                None => cudnn::mixed(loaded.as_ref(), library, system),
            }
        }
        Diagnosis::CudaVersionMismatch { component, loaded, compiled, required, library, symbol } => {
            Advice::new(format!(
                "CUDA libraries of different releases are mixed{}{}{}.",
                phrase(&format!(": {} {{}} was loaded", library_name(*component)), loaded),
                required.as_ref().map_or(phrase(", and the build was made with {}", compiled), |version| format!(
                    ", and the build needs {version} or later"
                )),
                symbol.as_ref().map_or(String::new(), |_| {
                    format!("; {} cannot find {}", quoted_or(library, "one of them"), quoted_or(symbol, ""))
                }),
            ))
            .then_if(!system.is_windows(), "clear-library-path")
            .then("list-cuda-copies")
            .then_all(framework_with_cuda(system))
        }
        Diagnosis::ZlibMissing { cudnn, exit, .. } => Advice::new(format!(
            "cuDNN{} cannot load `zlibwapi.dll`, which it needs and does not include{}.",
            phrase(" {}", cudnn),
            phrase(", and ends the process with {}", exit)
        ))
        .then("add-zlibwapi")
        .then_if(system.may_be_tensorflow(), "return-to-cudnn-8-1"),
        Diagnosis::DllLoadFailed { module, .. } => Advice::new(format!(
            "Windows cannot load {}, because a DLL that it depends on is missing or does not fit.",
            quoted_or(module, "a native Python module")
        ))
        .then("install-visual-cpp-runtime")
        .then_if(system.may_be_tensorflow() && !system.is_tensorflow_from((2, 0)), "match-cuda-for-tensorflow-1")
        .then("check-python-and-cpu"),
        Diagnosis::SystemLibraryTooOld { library, required } => {
            let is_glibc = required.as_deref().is_some_and(|symbol| symbol.starts_with("GLIBC_"));
            let name = if is_glibc { "the system's glibc" } else { "the C++ runtime library" };
            Advice::new(format!("{} is too old{}.", quoted_or(library, name), naming(": a binary needs {}", required)))
                .then_if(!is_glibc && !system.is_windows(), "newer-libstdcxx")
                .then("newer-base-system")
        }
        Diagnosis::CpuInstructionUnsupported { feature, .. } => Advice::new(format!(
            "the binary uses instructions{} that this CPU, or its virtual machine, does not offer.",
            naming(" ({})", feature)
        ))
        .then_if(system.has(Platform::Jetson), "openblas-core-type")
        .then_if(system.is_macos(), "native-apple-python")
        .then_if(!system.has(Platform::Jetson), "build-without-avx")
        .then_if(!system.is_windows() && !system.is_macos() && !system.has(Platform::Jetson), "expose-cpu-features"),
        Diagnosis::Hdf5VersionMismatch { loaded, compiled } => Advice::new(format!(
            "h5py was built against {}, but {} was loaded.",
            compiled.as_ref().map_or("one release of HDF5".to_owned(), |version| format!("HDF5 {version}")),
            loaded.as_ref().map_or("another", Version::as_str),
        ))
        .then_if(is_conda, "reinstall-hdf5-conda")
        .then("reinstall-h5py-wheel"),
        Diagnosis::OpenmpConflict { library } => Advice::new(format!(
            "two copies of the OpenMP runtime{} are loaded into one process.",
            naming(" ({})", library)
        ))
        .then_if(!system.is_windows() && (is_conda || system.environment.os.is_none()), "remove-mkl")
        .then("find-openmp-copies")
        .then("allow-duplicate-openmp"),
        Diagnosis::CpuOnlyBuild {} => cpu_only(system),
        _ => return None,
    })
}

/// A component as NVIDIA writes it.
pub(super) fn library_name(component: Option<Component>) -> &'static str {
    match component {
        Some(Component::Cudnn) => "cuDNN",
        Some(Component::Cublas) => "cuBLAS",
        Some(Component::Cusolver) => "cuSOLVER",
        Some(Component::Cusparse) => "cuSPARSE",
        Some(Component::Cufft) => "cuFFT",
        Some(Component::Curand) => "cuRAND",
        Some(Component::Cupti) => "CUPTI",
        Some(Component::Nccl) => "NCCL",
        _ => "CUDA",
    }
}

/// The framework together with the CUDA wheels that it was built for, where such wheels exist.
pub(super) fn framework_with_cuda(system: &System) -> Option<Fix> {
    if system.is_pytorch() {
        return Some(fix("install-pytorch-with-cuda"));
    }
    if system.is_windows() || system.is_macos() || system.has(Platform::Jetson) {
        return None;
    }
    if system.is_jax() {
        return Some(fix("install-jax-with-cuda").with("cuda", system.cuda_major().max(12)));
    }
    if !system.is_tensorflow() {
        return Some(fix("install-framework-with-cuda"));
    }
    let version = system.environment.tensorflow.as_ref().or(system.only_release().map(|release| &release.version));
    match version.and_then(|version| Some((version, working_and_cuda(version)?))) {
        Some((broken, working)) => Some(fix("replace-broken-and-cuda").with("broken", broken).with("working", working)),
        None => (!system.is_tensorflow_before(FIRST_PIP_CUDA)).then(|| fix("install-tensorflow-with-cuda")),
    }
}

fn cuda_missing(libraries: &[String], system: &System) -> Advice {
    let named = CudaRange::of_libraries(libraries.iter().chain(&system.environment.libraries));
    let system = &system.loading(named);
    let is_jetson = system.has(Platform::Jetson);
    // Only before the pip wheels does the user have to choose CUDA and cuDNN.
    let release = system
        .latest_release()
        .filter(|release| system.is_tensorflow() && named.is_none_or(|named| release.loads(named)))
        .filter(|_| system.is_tensorflow_before((2, 15)) && !system.is_tensorflow_from(FIRST_PIP_CUDA));
    let cuda = named.and_then(CudaRange::cuda).or_else(|| system.cuda());
    let advice = Advice::new(format!(
        "{} could not be loaded.{}",
        list(libraries).unwrap_or_else(|| "some of CUDA's libraries".to_owned()),
        phrase(" This build needs CUDA {}.", &cuda)
    ))
    .cpu_fallback();
    if is_jetson {
        return advice.then(fix("match-jetpack").maybe("jetpack", cuda.as_ref().and_then(jetpack_with_cuda)));
    }
    let is_only_cupti = !libraries.is_empty() && libraries.iter().all(|name| name.contains("cupti"));
    // Of the releases that load CUDA 11, only the last has the `[and-cuda]` extra.
    let predates_wheels = cuda.as_ref().is_some_and(|cuda| cuda.major() < 11) && !system.is_pytorch();
    let wheels = framework_with_cuda(system).filter(|_| release.is_none() && !predates_wheels);
    let has_wheels = wheels.is_some() && system.may_be_tensorflow();
    let toolkit = cuda.as_ref().filter(|_| release.is_none() && wheels.is_none());
    let toolkit = toolkit.map(|cuda| fix("install-cuda-toolkit").with("cuda", cuda));
    // With no framework to go by, the file's name is all that tells what to install.
    let is_only_cudnn = system.environment.framework.is_none() && libraries.iter().all(|name| name.contains("cudnn"));
    let is_plain_cuda_11 = system.environment.framework.is_none()
        && !system.is_windows()
        && release.is_none()
        && cuda.as_ref().is_some_and(|cuda| cuda.as_str() == "11");
    let cudnn_major = CudaRange::of_libraries(libraries).and_then(CudaRange::cudnn_major).filter(|_| is_only_cudnn);
    let search_path = fix("put-cuda-on-library-path").word("library", libraries.first().map(String::as_str));
    advice
        .then_if(is_only_cupti, "put-cupti-on-library-path")
        .then_if(system.has(Platform::Cluster), fix("load-cuda-module").maybe("cuda", cuda.as_ref()))
        .then_all(cudnn_major.map(|major| cudnn::install((major, 0), system)))
        .then_if(is_plain_cuda_11, "install-cuda-11-wheels")
        .then_all(wheels)
        .then_if(has_wheels, "expose-cuda-wheels")
        .then_all(toolkit)
        .then_all(release.into_iter().flat_map(|release| cuda_for_release(release, system)))
        .then(search_path)
        .then_if(system.is_windows() && release.is_none() && (system.is_tensorflow() || system.is_jax()), "use-wsl2")
}

/// The ways to get the CUDA and cuDNN of one release, the easiest on this system first.
fn cuda_for_release(release: &Release, system: &System) -> Vec<Fix> {
    let pair = |id| fix(id).with("cuda", &release.cuda).with("cudnn", &release.cudnn);
    let in_conda = ((10, 0)..=(11, 2)).contains(&series(&release.cuda)).then(|| {
        // A later minor release of cuDNN serves too, and conda-forge has no 7.x but 7.6.
        let cudnn = if release.cudnn.major() == 7 { "7.6" } else { release.cudnn.as_str() };
        fix("install-cuda-conda").with("cuda", &release.cuda).with("cudnn", cudnn)
    });
    // CUDA 11's wheels date from 11.7, whose cuSOLVER has another name than that of 11.0.
    let in_pip = (series(&release.cuda) > (11, 0) && !system.is_windows()).then(|| fix("install-cuda-11-wheels"));
    let from_nvidia = Some(pair("install-cuda-toolkit"));
    let order =
        if system.has(Platform::Conda) { [in_conda, in_pip, from_nvidia] } else { [in_pip, from_nvidia, in_conda] };
    order.into_iter().flatten().collect()
}

fn cpu_only(system: &System) -> Advice {
    let lacks_windows_build = system.is_windows() && !system.is_pytorch();
    let is_past_windows_gpu =
        lacks_windows_build && system.may_be_tensorflow() && !system.is_tensorflow_before((2, 11));
    let (major, minor) = LAST_WINDOWS_GPU;
    let reason = format!(" On native Windows, no TensorFlow after {major}.{minor} has it.");
    let wheels = framework_with_cuda(system);
    let is_old = wheels.is_none() && !system.is_windows() && !system.is_macos() && !system.has(Platform::Jetson);
    Advice::new(format!("the installed build has no CUDA support.{}", if is_past_windows_gpu { &reason } else { "" }))
        .cpu_fallback()
        .then_if(system.has(Platform::Jetson), "match-jetpack")
        .then_if(system.is_macos(), "no-cuda-on-macos")
        .then_if(system.may_be_tensorflow() && (wheels.is_some() || is_old), "replace-cpu-tensorflow")
        .then_all(wheels.filter(|_| !system.may_be_tensorflow()))
        .then_if(is_past_windows_gpu || system.is_jax() && lacks_windows_build, "use-wsl2")
        .then_if(lacks_windows_build && system.may_be_tensorflow(), "last-windows-gpu-release")
}

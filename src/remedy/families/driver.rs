//! NVIDIA's driver and the GPU itself.

use super::libraries::framework_with_cuda;
use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix};
use crate::remedy::prose::{naming, phrase, quote};
use crate::remedy::system::System;
use crate::remedy::versions::{Architecture, Drivers, Release, series};
use crate::{Diagnosis, GpuStatus, Platform, Retry, Version};

/// Official wheels up to TensorFlow 2.22 hold no code for this compute capability or a later one.
const FIRST_BLACKWELL: u64 = 10;

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    let on_linux = !system.is_windows() && !system.has(Platform::Wsl);
    Some(match diagnosis {
        Diagnosis::DriverMissing { library: Some(library), .. } if lacks_only_its_link(library, system) => {
            Advice::new("NVIDIA's driver is there, but not under the name `libcuda.so`, by which cuDNN asks for it.")
                .then_if(system.has(Platform::Wsl), "expose-wsl-driver")
                .then("link-driver-library")
        }
        Diagnosis::DriverMissing { library, .. } => Advice::new(format!(
            "NVIDIA's driver is not installed, not running or not visible to the program{}.",
            naming(": {} could not be loaded", library)
        ))
        .cpu_fallback()
        .then_all(gpu_access(system))
        .then_if(system.has(Platform::Wsl), "expose-wsl-driver")
        .then_if(on_linux && system.has(Platform::Notebook), "choose-gpu-runtime")
        .then(install_driver(system, "install-driver"))
        // Recent releases say "Could not find cuda drivers" when only the CUDA runtime is absent.
        .then_all(framework_with_cuda(system).filter(|_| library.is_none()))
        .retry(node_or_fix(system)),
        Diagnosis::DriverTooOld { driver, status } => too_old(driver.as_ref(), status, system),
        Diagnosis::DriverVersionMismatch { kernel_module, user_space, status } => {
            let is_compat = system.has(Platform::Container) || is_status(status, "COMPAT_NOT_SUPPORTED", 804);
            Advice::new(format!(
                "the driver's kernel module{} and its library{} are of different releases.",
                phrase(" ({})", kernel_module),
                phrase(" ({})", user_space)
            ))
            .then_if(is_compat && !system.is_windows(), "remove-compat-driver")
            .then_if(system.has(Platform::Cluster), "avoid-node")
            .then("reboot")
            .then(install_driver(system, "reinstall-driver"))
            .retry(node_or_fix(system))
        }
        Diagnosis::DriverInitFailed { status } => Advice::new(format!(
            "NVIDIA's driver is installed, but CUDA could not start it{}.",
            naming(" ({})", status)
        ))
        .then_if(on_linux && is_status(status, "SYSTEM_NOT_READY", 802), "start-fabric-manager")
        .then_if(system.has(Platform::Cluster), "avoid-node")
        .then_if(on_linux, "reload-uvm")
        .then("reboot")
        .retry(node_or_fix(system)),
        Diagnosis::NoGpuVisible { status, visible_devices } => no_gpu(status, visible_devices.as_deref(), system),
        Diagnosis::CudaAfterFork { .. } => {
            Advice::new("a forked child process used CUDA after its parent had started it, which CUDA does not allow.")
                .then("spawn-workers")
        }
        Diagnosis::GpuBusy { .. } => Advice::new("another process holds the GPU, which admits only one at a time.")
            .then("find-gpu-users")
            .then_if(!system.is_windows(), "shared-compute-mode")
            .retry(Retry::OtherNode),
        Diagnosis::GpuArchitectureUnsupported { compute_capability, required, .. } => {
            architecture(compute_capability.as_ref().or(system.compute_capability()), required.as_ref(), system)
        }
        Diagnosis::ContainerGpuUnavailable { reason } => {
            let is_too_new =
                reason.as_deref().is_some_and(|text| text.contains("cuda>=") || text.contains("requirement"));
            Advice::new(format!("the container runtime cannot give the container a GPU{}.", naming(": {}", reason)))
                .then_if(is_too_new, "older-cuda-image")
                .then_if(!on_linux, "docker-on-wsl2")
                .then_if(on_linux, "install-container-toolkit")
                .then(install_driver(system, "install-driver"))
        }
        Diagnosis::GpuHardwareFault { status } => Advice::new(format!(
            "the GPU reported a hardware error{}. That is no fault of the program.",
            naming(" ({})", status)
        ))
        .then_if(system.has(Platform::Cluster), "avoid-node")
        .then("check-gpu-health")
        .then("reboot")
        .retry(Retry::OtherNode),
        _ => return None,
    })
}

/// Whether a program that already uses a GPU wants the driver by its name without a version.
fn lacks_only_its_link(library: &str, system: &System) -> bool {
    library == "libcuda.so" && !system.is_windows() && system.shows(&["libcudnn"])
}

fn is_status(status: &Option<GpuStatus>, name: &str, number: u32) -> bool {
    status.as_ref().is_some_and(|status| {
        status.number == Some(number) || status.name.as_deref().is_some_and(|known| known.contains(name))
    })
}

/// On a cluster, a driver in disorder is one node's trouble.
fn node_or_fix(system: &System) -> Retry {
    if system.has(Platform::Cluster) { Retry::OtherNode } else { Retry::AfterFix }
}

/// Where a GPU has to be asked for.
fn gpu_access(system: &System) -> impl Iterator<Item = &'static str> {
    let ways = [(Platform::Container, "run-container-with-gpus"), (Platform::Cluster, "request-gpu")];
    ways.into_iter().filter(|(platform, _)| system.has(*platform)).map(|(_, id)| id)
}

/// `linux`, unless the driver comes from elsewhere on this system.
fn install_driver(system: &System, linux: &'static str) -> Fix {
    fix(if system.has(Platform::Jetson) {
        "match-jetpack"
    } else if system.is_macos() {
        "no-cuda-on-macos"
    } else if system.is_windows() || system.has(Platform::Wsl) {
        "install-windows-driver"
    } else {
        linux
    })
}

fn too_old(driver: Option<&Version>, status: &Option<GpuStatus>, system: &System) -> Advice {
    let driver = driver.or(system.environment.driver.as_ref());
    let has_windows_driver = system.is_windows() || system.has(Platform::Wsl);
    let cuda = system.cuda();
    // The driver's own PTX compiler knows nothing newer than the CUDA that it came with.
    let compiles_ptx = is_status(status, "UNSUPPORTED_PTX_VERSION", 222);
    let needed = cuda.as_ref().and_then(|cuda| Drivers::for_cuda(cuda, has_windows_driver));
    let needed = needed.map(|drivers| if compiles_ptx { drivers.matching } else { drivers.oldest });
    // A driver that meets the table's figure shows that the log's CUDA is not the one that failed.
    let needed = needed.filter(|needed| driver.is_none_or(|driver| driver < needed));
    let last_branch = system.compute_capability().and_then(Architecture::of).and_then(|gpu| gpu.last_driver);
    let can_update =
        last_branch.as_ref().zip(needed.as_ref()).is_none_or(|(last, needed)| needed.major() <= last.major());
    let target = cuda.zip(needed).map(|(cuda, needed)| format!("CUDA {cuda}, which needs {needed} or later"));
    let supported = driver.and_then(|driver| Drivers::newest_cuda(driver, has_windows_driver));
    Advice::new(format!(
        "NVIDIA's driver{} is too old for {}.{}",
        phrase(" {}", &driver),
        target.as_deref().unwrap_or("the CUDA release that the program uses"),
        phrase(" Branch {} is the last that supports this GPU.", &last_branch)
    ))
    .then_if(can_update, install_driver(system, "update-driver"))
    .then(fix("build-for-older-cuda").maybe("cuda", supported.map(|cuda| format!("CUDA {cuda}"))))
    .retry(node_or_fix(system))
}

fn no_gpu(status: &Option<GpuStatus>, visible_devices: Option<&str>, system: &System) -> Advice {
    let hides_all = visible_devices.is_some_and(|value| matches!(value.trim_matches(['"', '\'', ' ']), "" | "-1"));
    let summary = match visible_devices {
        Some(_) if hides_all => "`CUDA_VISIBLE_DEVICES` is set to hide every GPU.".to_owned(),
        Some(value) => format!("CUDA does not find the GPU asked for; `CUDA_VISIBLE_DEVICES` is {}.", quote(value)),
        None if is_status(status, "INVALID_DEVICE", 101) => {
            "the program asks for a GPU number that does not exist.".to_owned()
        }
        None => "CUDA sees no GPU.".to_owned(),
    };
    Advice::new(summary)
        .cpu_fallback()
        .then_all(gpu_access(system).filter(|_| visible_devices.is_none() || system.has(Platform::Cluster)))
        .then("check-visible-devices")
        .then_if(system.has(Platform::Notebook), "choose-gpu-runtime")
        .then_if(!hides_all, install_driver(system, "install-driver"))
}

fn architecture(capability: Option<&Version>, minimum: Option<&Version>, system: &System) -> Advice {
    let Some(capability) = capability else {
        return Advice::new("this build holds no code for the GPU, which is either too old or too new for it.")
            .then("compare-gpu-and-build")
            .then("build-for-gpu");
    };
    let system = &system.loading(None);
    let gpu = Architecture::of(capability);
    let name = gpu.as_ref().and_then(|gpu| gpu.name);
    let subject = format!("the GPU (compute capability {capability}{})", phrase(", {}", &name));
    let rebuild = fix("build-for-gpu").with("capability", capability);
    let lowest = minimum.or(system.latest_release().and_then(|release| release.lowest_gpu.as_ref()));
    let first_cuda = gpu.as_ref().map(|gpu| &gpu.first_cuda);
    // A build's CUDA that is known only by its major number may be any release of it.
    let built = system.cuda().map(|cuda| (cuda.major(), cuda.minor().unwrap_or(u64::MAX)));
    let predates_gpu = first_cuda.zip(built).is_some_and(|(first, built)| built < series(first));
    let is_new = minimum.is_none() && (predates_gpu || capability.major() >= 8);
    let is_old = !is_new && lowest.map_or(capability.major() < 5, |lowest| capability < lowest);
    let advice = if is_new {
        let is_past_wheels = capability.major() >= FIRST_BLACKWELL && system.may_be_tensorflow();
        Advice::new(format!(
            "{subject} is newer than this build.{}",
            phrase(" It needs one made with CUDA {} or later.", &first_cuda)
        ))
        .then_if(is_past_wheels, "use-nvidia-container")
        .then_if(
            !is_past_wheels,
            fix("upgrade-framework").maybe("cuda", first_cuda.map(|cuda| format!("CUDA {cuda} or later"))),
        )
    } else if is_old {
        let last_cuda = gpu.as_ref().and_then(|gpu| gpu.last_cuda.as_ref());
        let supports = |release: &&Release| release.lowest_gpu.as_ref().is_some_and(|lowest| lowest <= capability);
        let last = Release::all().iter().rfind(supports).filter(|_| system.may_be_tensorflow() && !system.is_windows());
        Advice::new(format!(
            "{subject} is too old for this build{}.{}",
            phrase(", which needs {} or later", &minimum),
            phrase(" CUDA supports it up to {}.", &last_cuda)
        ))
        .then_all(last.map(|release| {
            fix("last-release-for-gpu").with("release", &release.version).with("python", &release.last_python)
        }))
    } else {
        Advice::new(format!("this build holds no code for {subject}.")).then("compare-gpu-and-build")
    };
    advice.then_if(system.has(Platform::Jetson), "match-jetpack").then(rebuild)
}

//! Which cuDNN a build needs, and where to get it.

use super::libraries::framework_with_cuda;
use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix};
use crate::remedy::prose::naming;
use crate::remedy::system::System;
use crate::remedy::versions::{Series, series};
use crate::{Platform, Version};

/// For a message that says which release is `needed`: its stated minimum, or else the one built against.
pub(super) fn mismatch(
    loaded: Option<&Version>,
    needed: &Version,
    compiled: Option<&Version>,
    system: &System,
) -> Advice {
    let (major, minor) = series(needed);
    // Before cuDNN 7 and TensorFlow 1.8 a later minor release did not serve, nor does it for a build that refused one.
    let refused_later = loaded.is_some_and(|loaded| loaded.major() == major && series(loaded) >= (major, minor));
    let is_exact = refused_later || major < 7 || system.is_tensorflow_before((1, 8));
    let release = match loaded.map(series) == Some((major, minor)) {
        true => needed.to_string(),
        false => format!("{major}.{minor}"),
    };
    let found = loaded.map_or("another cuDNN".to_owned(), |version| format!("cuDNN {version}"));
    let wanted = if is_exact { format!("exactly {release}") } else { format!("{release} or a later {major}.x") };
    let advice = Advice::new(format!("{found} was loaded, but this build needs {wanted}."));
    if system.has(Platform::Jetson) {
        return advice.then("match-jetpack");
    }
    // A build cannot load a cuDNN of another major release than its own, whatever minimum it states.
    let needs_other_build = compiled.is_some_and(|compiled| compiled.major() != major);
    // conda's package brings its own CUDA, which must not meet the one in pip's wheels.
    let has_conda_package = major >= 7 && (major, minor) < (8, 5) && !is_exact;
    advice
        .then_all(framework_with_cuda(system).filter(|_| needs_other_build))
        .then_if(system.has(Platform::Conda) && has_conda_package, of_series("install-cudnn-conda", (major, minor)))
        .then(if is_exact {
            fix("install-cudnn-archive").with("cudnn", release)
        } else {
            install((major, minor), system)
        })
        .then("list-cuda-copies")
}

/// For a message that does not say which release is needed.
pub(super) fn mixed(loaded: Option<&Version>, library: &Option<String>, system: &System) -> Advice {
    let advice = Advice::new(match loaded {
        Some(loaded) => format!("cuDNN {loaded} was loaded, which is not the release that this build needs."),
        None => {
            format!("files of different cuDNN releases are mixed{}.", naming(": {} does not fit the others", library))
        }
    });
    if system.has(Platform::Jetson) {
        return advice.then("match-jetpack");
    }
    advice.then_if(!system.is_windows(), "clear-library-path").then("list-cuda-copies")
}

/// That release or a later one of its major number: from pip where there is a wheel.
pub(super) fn install(release: Series, system: &System) -> Fix {
    // Official builds with a cuDNN before 8.9 use CUDA 11.
    let cuda = system.cuda().map_or(if release < (8, 9) { 11 } else { 12 }, |cuda| cuda.major());
    if release.0 >= 8 && cuda >= 11 && !system.is_windows() {
        of_series("install-cudnn-wheel", release).with("cuda", cuda)
    } else {
        of_series("install-cudnn-archive", release)
    }
}

fn of_series(id: &'static str, (major, minor): Series) -> Fix {
    fix(id).with("cudnn", format!("{major}.{minor}")).with("next", major.saturating_add(1))
}

//! Python packages that are missing or do not fit each other.

use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix};
use crate::remedy::prose::{naming, phrase, quote, quoted_or};
use crate::remedy::system::System;
use crate::remedy::versions::{Release, Series, package_of_module, series, working_and_cuda};
use crate::{Component, Diagnosis, Impact, Platform, Version};

const FIRST_KERAS_3: Series = (2, 16);

/// What a model's file holds that an older Keras does not know.
const NEWER_KERAS_KEYS: [&str; 3] = ["batch_shape", "DTypePolicy", "optional"];

/// Names that NumPy 1.24 removed.
const NUMPY_ALIASES: [&str; 9] = ["bool", "complex", "float", "int", "long", "object", "str", "typeDict", "unicode"];

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    Some(match diagnosis {
        Diagnosis::NumpyVersionMismatch { loaded, name } => numpy(loaded, name, system),
        Diagnosis::ProtobufVersionMismatch { loaded, compiled, required, name } => {
            protobuf(&required.clone().or(compiled.clone()), loaded, name, system)
        }
        Diagnosis::KerasVersionMismatch { name: Some(key), .. } if NEWER_KERAS_KEYS.contains(&key.as_str()) => {
            Advice::new(format!(
                "the model was saved by a newer Keras than this one, which does not know {}.",
                quote(key)
            ))
            .then("upgrade-keras")
        }
        Diagnosis::KerasVersionMismatch { loaded, name } => keras(loaded, name, system),
        Diagnosis::JaxlibVersionMismatch { component, loaded, compiled, required } => {
            jaxlib(*component, loaded, &required.clone().or(compiled.clone()), system)
        }
        Diagnosis::Tf1ApiRemoved { name } => {
            let is_contrib = mentions(name, "contrib");
            Advice::new(format!(
                "the program is written for TensorFlow 1{}, but TensorFlow 2 is installed.",
                naming(" (it uses {})", name)
            ))
            .then_if(!is_contrib, "tensorflow-1-compatibility")
            .then("install-tensorflow-1")
        }
        Diagnosis::CustomOpAbiMismatch { library, symbol, .. }
            if system.is_pytorch()
                || ["3c10", "5torch", "N2at", "6caffe2"].iter().any(|part| mentions(symbol, part)) =>
        {
            Advice::new(format!("{} was built for another release of PyTorch.", quoted_or(library, "an extension")))
                .then("reinstall-pytorch-extension")
        }
        Diagnosis::CustomOpAbiMismatch { library, .. } if mentions(library, "libmetal_plugin") => {
            Advice::new("`tensorflow-metal` was built for another release of TensorFlow.")
                .then("match-tensorflow-metal")
                .then("remove-tensorflow-metal")
        }
        Diagnosis::CustomOpAbiMismatch { library, op, .. } => {
            // What pip installed lies under `site-packages` or `dist-packages`.
            let is_own = library.is_some() && !system.shows(&["-packages"]);
            let is_unregistered = library.is_none() && op.is_some();
            let summary = if is_unregistered {
                format!(
                    "the op{} is not registered: its library is not loaded, or is for another TensorFlow.",
                    naming(" {}", op)
                )
            } else {
                format!("{} was built for another release of TensorFlow.", quoted_or(library, "a custom op or add-on"))
            };
            Advice::new(summary)
                .then_if(is_unregistered, "import-op-library")
                .then_if(is_own, "rebuild-custom-op")
                .then("match-installed-add-ons")
                .then_if(!is_own, "rebuild-custom-op")
        }
        Diagnosis::ModuleMissing { module } => module_missing(module, system),
        Diagnosis::PackageUnavailable { requirement } => unavailable(requirement, system),
        _ => return None,
    })
}

fn mentions(name: &Option<String>, part: &str) -> bool {
    name.as_deref().is_some_and(|name| name.contains(part))
}

fn numpy(installed: &Option<Version>, name: &Option<String>, system: &System) -> Advice {
    let attribute = name.as_deref().and_then(|name| name.rsplit('.').next());
    let is_alias = attribute.is_some_and(|attribute| NUMPY_ALIASES.contains(&attribute));
    let by_symptom = match (mentions(name, "symbolic"), is_alias) {
        (true, _) => Version::from_numbers(&[1, 20]),
        (_, true) => Version::from_numbers(&[1, 24]),
        _ => Version::from_numbers(&[2]),
    };
    // TensorFlow's own limit says nothing about a program that does not use it.
    let release = system.latest_release().filter(|_| system.environment.framework.is_some());
    let below = release.and_then(|release| release.numpy_below.clone()).into_iter().fold(by_symptom, Version::min);
    // Wheels of NumPy 1.23 end with Python 3.11, and those of 1.26 with 3.12.
    let has_wheel = !system.is_python_from(if below.major() < 2 { (3, 12) } else { (3, 13) });
    Advice::new(format!(
        "NumPy{} does not fit a package that was made for another release of it{}.",
        phrase(" {}", installed),
        naming(" (the clash shows at {})", name)
    ))
    .then_if(has_wheel, fix("pin-numpy").with("below", below))
    .then_if(is_alias, "replace-numpy-alias")
    .then("upgrade-numpy-user")
}

fn protobuf(generated: &Option<Version>, runtime: &Option<Version>, name: &Option<String>, system: &System) -> Advice {
    let wants_newer = mentions(name, "runtime_version");
    let requirement = match generated {
        Some(generated) => format!(">={generated},<{}", generated.major().saturating_add(1)),
        None if wants_newer => ">=5.28".to_owned(),
        None if mentions(name, "GetPrototype") => "<6".to_owned(),
        // These releases require it; `builder` came with 3.20, which they refuse and yet run with.
        None if system.is_tensorflow_before((2, 12)) && !mentions(name, "builder") => "<3.20".to_owned(),
        None => "==3.20.3".to_owned(),
    };
    // TensorFlow 2.20 and later cannot run on protobuf 3.
    let can_pin = generated.is_some() || wants_newer || requirement == "<6" || !system.is_tensorflow_from((2, 20));
    Advice::new(format!(
        "the installed protobuf{} cannot load code that was generated for {}.",
        phrase(" {}", runtime),
        generated.as_ref().map_or("another release", Version::as_str)
    ))
    .then_if(can_pin, fix("pin-protobuf").with("requirement", requirement))
    .then("regenerate-protobuf-code")
    .then_if(generated.is_none() && !wants_newer, "pure-python-protobuf")
}

fn keras(installed: &Option<Version>, name: &Option<String>, system: &System) -> Advice {
    let is_keras_3 = installed.as_ref().map(|version| version.major() >= 3);
    let may_be_on_keras_3 = !system.is_tensorflow_before(FIRST_KERAS_3) && is_keras_3 != Some(false);
    // Keras failing to import something of TensorFlow's means that pip's requirements are broken.
    let is_broken_install = mentions(name, "tensorflow.python") || mentions(name, "tensorflow.compat");
    let is_old_program = may_be_on_keras_3 && (system.is_tensorflow_from(FIRST_KERAS_3) || !is_broken_install);
    let clash = if is_old_program && (is_keras_3.is_some() || system.is_tensorflow_from(FIRST_KERAS_3)) {
        "the program, or a model or package that it loads, is made for Keras 2, but Keras 3 is installed".to_owned()
    } else {
        format!("the installed Keras{} does not fit TensorFlow or the program", phrase(" {}", installed))
    };
    Advice::new(format!("{clash}{}.", naming(" (the clash shows at {})", name)))
        .then_if(is_old_program, "use-keras-2")
        .then("restore-tensorflow-requirements")
        .then_if(may_be_on_keras_3 && !is_old_program, "use-keras-2")
        .then("public-keras-imports")
}

fn jaxlib(
    component: Option<Component>,
    installed: &Option<Version>,
    required: &Option<Version>,
    system: &System,
) -> Advice {
    let versions = |package: &str, user: &str| {
        Advice::new(format!(
            "{package}{} does not fit {user}{}.",
            phrase(" {}", installed),
            phrase(", which needs {}", required)
        ))
    };
    if component == Some(Component::MlDtypes) {
        let is_under_tensorflow = system.environment.framework == Some(Component::Tensorflow);
        let restore_first = is_under_tensorflow && required.is_none();
        return versions("`ml_dtypes`", "the package that imports it")
            .then_if(restore_first, "restore-tensorflow-requirements")
            .then(fix("upgrade-ml-dtypes").maybe("minimum", required.as_ref().map(|version| format!(">={version}"))))
            .then_if(is_under_tensorflow && !restore_first, "separate-environments");
    }
    // A plugin that does not fit is only skipped, while such a jaxlib stops the import.
    let is_plugin = system.impact == Impact::Degraded;
    let plugin = || fix("match-jax-plugin").with("cuda", system.cuda_major().max(12));
    versions("`jaxlib`", if is_plugin { "the installed CUDA plugin" } else { "the installed JAX" })
        .then_if(is_plugin, plugin())
        .then_all(
            required.as_ref().filter(|_| !is_plugin).map(|version| fix("pin-jax-and-jaxlib").with("version", version)),
        )
        .then("upgrade-jax-and-jaxlib")
        .then_if(!is_plugin && !system.is_windows() && !system.is_macos(), plugin())
}

fn module_missing(module: &Option<String>, system: &System) -> Advice {
    let name = module.as_deref().unwrap_or_default();
    let parent = name.split_once('.').map(|(parent, _)| parent);
    let package = package_of_module(name).or_else(|| package_of_module("google.protobuf").filter(|_| name == "google"));
    // Python names the first part of a dotted path that it cannot find, so the parent is installed.
    if let (None, Some(parent_package)) = (package, parent.and_then(package_of_module)) {
        return Advice::new(format!("the installed release of `{parent_package}` has no module {}.", quote(name)))
            .then(fix("match-package-release").with("package", parent_package))
            .then("check-interpreter");
    }
    let is_tied_to_tensorflow = matches!(name, "tensorflow_text" | "tf_keras");
    let install = if is_tied_to_tensorflow { "install-add-on" } else { "install-module" };
    Advice::new(format!("{} is not installed in the Python environment that ran.", quoted_or(module, "a module")))
        .then_all(package.map(|package| fix(install).with("package", package).word("module", Some(name))))
        .then_if(system.has(Platform::Notebook), "check-kernel-interpreter")
        .then("check-interpreter")
        .then_if(package.is_none(), "find-module-package")
}

fn unavailable(requirement: &Option<String>, system: &System) -> Advice {
    let text = requirement.as_deref().unwrap_or_default().to_ascii_lowercase().replace('_', "-");
    let name = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').next().unwrap_or_default();
    let pinned = text.split_once("==").and_then(|(_, version)| Version::parse(version.trim().trim_end_matches(".*")));
    if name == "tensorflow-gpu" && pinned.as_ref().is_none_or(|version| series(version) >= (2, 12)) {
        return Advice::new("`tensorflow-gpu` was withdrawn: its last release only fails to install.")
            .then_if(system.is_windows(), "last-windows-gpu-release")
            .then_if(system.is_windows(), "use-wsl2")
            .then_if(!system.is_windows(), "drop-tensorflow-gpu");
    }
    let release = pinned
        .as_ref()
        .filter(|_| matches!(name, "tensorflow" | "tensorflow-gpu" | "tensorflow-cpu"))
        .and_then(Release::of);
    let is_linux_only = system.is_windows() && (name.starts_with("nvidia-") || text.contains("and-cuda"));
    let pythons = release.map(|release| {
        format!(
            " TensorFlow {} has wheels for Python {} to {}.",
            release.version, release.first_python, release.last_python
        )
    });
    Advice::new(format!(
        "no release of {} fits this Python{} and platform.{}",
        quoted_or(requirement, "the package"),
        phrase(" {}", &system.environment.python),
        pythons.unwrap_or_default()
    ))
    .then_if(is_linux_only, "use-wsl2")
    .then_all(broken_extra(name, pinned.as_ref()).filter(|_| !system.is_windows()))
    .then_all(release.map(|release| {
        fix("python-for-release").with("python", &release.last_python).with("release", &release.version)
    }))
    .then("check-wheel-tags")
}

/// The way out when pip fails on the TensorRT that a broken `tensorflow[and-cuda]` pins.
fn broken_extra(name: &str, pinned: Option<&Version>) -> Option<Fix> {
    let broken = match (name, pinned?.as_str()) {
        ("tensorrt", "8.5.3.1") => Version::from_numbers(&[2, 14]),
        ("tensorrt-libs" | "tensorrt-bindings", "8.6.1") | ("tensorrt", "8.6.1.post1") => {
            Version::from_numbers(&[2, 15, 0])
        }
        _ => return None,
    };
    Some(fix("replace-broken-and-cuda").with("working", working_and_cuda(&broken)?).with("broken", broken))
}

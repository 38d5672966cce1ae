//! What the tables add to an environment.

use serde_json::{Value, json};

use super::report;

fn refined(environment: Value) -> Value {
    serde_json::to_value(report(&json!({"code": "disk-full"}), &environment, &json!({})).environment).unwrap()
}

fn loading(libraries: &[&str], range: Value) -> Value {
    refined(json!({"framework": "tensorflow", "libraries": libraries, "tensorflow_range": range}))
}

#[test]
fn library_names_give_cuda_and_a_range_of_releases() {
    let cases: [(&[&str], Value, Value); 6] = [
        (&["libcublas.so.9.0"], json!("9.0"), json!({"earliest": "1.5", "latest": "1.12"})),
        (&["cudart64_101.dll", "cudnn64_7.dll"], json!("10.1"), json!({"earliest": "2.1", "latest": "2.3"})),
        (&["libcudart.so.11.0"], json!("11"), json!({"earliest": "2.4", "latest": "2.14"})),
        (&["libcudart.so.11.0", "libcusolver.so.10"], json!("11.0"), json!({"earliest": "2.4", "latest": "2.4"})),
        (&["libcudart.so.12", "libcudnn.so.9"], json!("12"), json!({"earliest": "2.18"})),
        (&["libcudart.so.10.1", "libcudart.so.12"], json!(null), json!(null)),
    ];
    for (libraries, cuda, range) in cases {
        let environment = loading(libraries, json!(null));
        assert_eq!((&environment["cuda"], &environment["tensorflow_range"]), (&cuda, &range), "{libraries:?}");
    }
}

#[test]
fn a_known_range_is_narrowed_but_never_contradicted() {
    let range = |known: Value| loading(&["libcudart.so.11.0"], known)["tensorflow_range"].clone();
    assert_eq!(range(json!({"latest": "2.10"})), json!({"earliest": "2.4", "latest": "2.10"}));
    assert_eq!(range(json!({"earliest": "2.18"})), json!({"earliest": "2.18"}));
}

#[test]
fn no_range_is_given_to_another_framework_or_to_a_jetson() {
    assert_eq!(
        refined(json!({"framework": "pytorch", "libraries": ["libcudart.so.12"]}))["tensorflow_range"],
        json!(null)
    );
    let jetson = refined(
        json!({"framework": "tensorflow", "libraries": ["libcudart.so.10.0"], "gpus": [{"name": "NVIDIA Tegra X2"}]}),
    );
    assert_eq!((&jetson["platforms"], &jetson["tensorflow_range"]), (&json!(["jetson"]), &json!(null)));
}

#[test]
fn file_names_give_the_system_only_when_it_is_unknown() {
    assert_eq!(refined(json!({"libraries": ["nvcuda.dll"]}))["os"], "windows");
    assert_eq!(refined(json!({"libraries": ["libcuda.so.1"]}))["os"], "linux");
    assert_eq!(refined(json!({"libraries": ["nvcuda.dll"], "os": "linux"}))["os"], "linux");
    assert_eq!(refined(json!({}))["os"], json!(null));
}

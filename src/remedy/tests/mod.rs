//! Tests that need diagnoses and environments which no one log would give.

mod choice;
mod every_system;
mod fit;
mod logs;
mod versions;
mod wordings;

use serde_json::{Value, json};

use crate::{Finding, Report};

/// The completed report for one finding. `overrides` replaces fields of the finding.
fn report(diagnosis: &Value, environment: &Value, overrides: &Value) -> Report {
    let mut finding = json!({
        "diagnosis": diagnosis, "symptom": false, "impact": "fatal", "confidence": "certain", "occurrences": 1, "run": 1,
        "retry": "unknown", "fingerprint": "", "summary": "", "evidence": [], "remedies": [],
    });
    finding.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    let mut report = Report {
        findings: vec![serde_json::from_value(finding).unwrap()],
        environment: serde_json::from_value(environment.clone()).unwrap(),
        ..Report::default()
    };
    super::complete(&mut report);
    report
}

fn finding(diagnosis: Value, environment: Value) -> Finding {
    report(&diagnosis, &environment, &json!({})).findings.remove(0)
}

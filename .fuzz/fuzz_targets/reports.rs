//! No output of a test runner makes a parser fail.
#![no_main]

use moatless_mcp::runner::{Framework, report};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for framework in Framework::ALL {
        let found = report::parse(framework, input, &[input.to_vec()]);
        for failure in found.failures.iter().chain(&found.build_errors) {
            let texts = [&failure.test, &failure.message, &failure.output];
            assert!(!texts.iter().any(|text| text.contains('\x1b')), "{framework}");
        }
        assert!(!report::readable(framework, input).contains('\x1b'), "{framework}");
    }
});

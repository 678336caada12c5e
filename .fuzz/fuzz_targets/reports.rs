//! No output of a test runner or checker makes a parser fail.
#![no_main]

use moatless_mcp::runner::checks::{Checker, findings};
use moatless_mcp::runner::{Framework, report};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for checker in Checker::ALL {
        let found = findings::read(checker, input, input).findings;
        assert!(found.iter().all(|it| it.line > 0 && !it.message.contains('\x1b')), "{checker}");
    }
    for framework in Framework::ALL {
        let found = report::parse(framework, input, &[input.to_vec()]);
        for failure in found.failures.iter().chain(&found.build_errors) {
            let texts = [&failure.test, &failure.message, &failure.output];
            assert!(!texts.iter().any(|text| text.contains('\x1b')), "{framework}");
        }
        assert!(!report::readable(framework, input).contains('\x1b'), "{framework}");
    }
});

//! Any record that is accepted reads back the same.
#![no_main]

use ferz::notation::{Epd, EpdReader};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for (_, record) in EpdReader::new(file) {
        match record {
            Ok(epd) => {
                let reread: Epd = epd.to_string().parse().unwrap();
                assert_eq!(reread.position(), epd.position());
                assert!(reread.operations().eq(epd.operations()));
            }
            Err(error) => assert!(!error.to_string().contains('\n')),
        }
    }
});

//! Writes the JavaScript that goes with a module: an ES module for the page, and a classic script for `ferz.js`.

use std::{env, path::PathBuf};

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        bail!("usage: ferz-bindgen MODULE FOLDER");
    };
    let bindgen = || {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name("bindings").typescript(true).omit_default_module_path(true);
        bindgen
    };
    bindgen().web(true)?.generate(folder.join("module"))?;
    bindgen().no_modules(true)?.generate(folder.join("classic"))
}

use super::Sandbox;

const TRAIN: &str = "policy --games 8 --nodes 2000 --epochs 20";

#[test]
fn a_policy_fits_the_engine_and_depends_on_the_seed_but_not_on_the_threads() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&format!("{TRAIN} --threads 1 --out one")).contains("epoch 20: held-out loss"));
    sandbox.run(&format!("{TRAIN} --threads 2 --out two"));
    sandbox.run(&format!("{TRAIN} --seed 2 --out other"));
    assert_eq!(sandbox.read("one").len(), size_of::<ferz::internals::policy::Weights>());
    assert!(sandbox.read("one") == sandbox.read("two"));
    assert!(sandbox.read("one") != sandbox.read("other"));
}

#[test]
fn a_policy_replaces_a_file_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "notes");
    sandbox.refuses(&format!("{TRAIN} --out mine"), &["mine exists", "--force"]);
    assert_eq!(sandbox.text("mine"), "notes");
    sandbox.run(&format!("{TRAIN} --out mine --force"));
    assert!(sandbox.read("mine") != b"notes");
}

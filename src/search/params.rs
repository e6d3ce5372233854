//! The search's tunable numbers. Each is a constant, or under the feature `tune` a UCI option.
//!
//! A line such as `razor_depth = 4, 1..=7, 1` makes the function `params::razor_depth()`.

/// A parameter that can be set at run time.
#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// How far a tuner should move it to see an effect.
    pub step: i32,
    pub value: &'static std::sync::atomic::AtomicI32,
}

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal..=$max:literal, $step:literal;)+) => {
        $(
            const _: () = assert!($min <= $default && $default <= $max && $step > 0);

            #[cfg(not(feature = "tune"))]
            #[inline(always)]
            pub const fn $name() -> i32 {
                $default
            }

            #[cfg(feature = "tune")]
            #[inline(always)]
            pub fn $name() -> i32 {
                values::$name.load(std::sync::atomic::Ordering::Relaxed)
            }
        )+

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod values {
            use std::sync::atomic::AtomicI32;
            $(pub static $name: AtomicI32 = AtomicI32::new($default);)+
        }

        #[cfg(feature = "tune")]
        pub static TUNABLES: &[Tunable] = &[$(
            Tunable { name: stringify!($name), default: $default, range: $min..=$max, step: $step, value: &values::$name }
        ),+];
    };
}

// name = default, range, step.
//
// Margins are in the network's units, and exchange thresholds in those of `exchange::value`. Late move and null move
// reductions, with `mating_reduction` and `hindsight_deepen_reduction`, are in 1/1024 plies; the others in whole ones.
tunables! {
    // Aspiration windows
    aspiration_depth = 4, 2..=8, 1;
    aspiration_window = 23, 5..=50, 3;
    aspiration_score_divisor = 20000, 8000..=50000, 2500;
    aspiration_growth_percent = 45, 20..=100, 8;
    aspiration_reduction_cap = 3, 0..=6, 1;

    // Scaling of the evaluation, by material, optimism and the fifty-move count
    material_scale_base = 840, 500..=1800, 70;
    material_scale_per_phase = 9, 0..=24, 2;
    optimism_cap = 22, 0..=60, 4;
    optimism_half_score = 70, 20..=200, 10;
    fifty_move_halving = 100, 60..=400, 15;
    fifty_move_late = 76, 50..=94, 3;
    fifty_move_near = 90, 70..=98, 2;

    // Correction history
    correction_pawn_weight = 39, 0..=128, 6;
    correction_non_pawn_weight = 54, 0..=128, 6;
    correction_minor_weight = 25, 0..=128, 6;
    correction_major_weight = 20, 0..=128, 6;
    correction_moves_weight = 54, 0..=128, 6;
    correction_older_moves_weight = 36, 0..=128, 6;
    correction_rate = 160, 32..=384, 16;

    // Move histories
    history_bonus_per_ply = 320, 100..=500, 25;
    history_bonus_cap = 2200, 1000..=4000, 200;
    history_penalty_per_ply = 295, 100..=500, 25;
    history_penalty_cap = 1400, 600..=3000, 150;
    history_first_sixteenths = 15, 8..=24, 1;
    history_lateness_cap = 10, 0..=24, 2;
    history_penalty_half_place = 12, 4..=32, 2;
    history_surprise_margin = 98, 20..=200, 12;
    history_easy_depth = 2, 0..=5, 1;
    history_parent_bonus_percent = 75, 0..=150, 10;
    history_early_parent = 2, 1..=5, 1;
    history_late_parent = 8, 3..=16, 1;
    history_kept_percent = 82, 55..=100, 5;
    history_eval_swing_weight = 4, 0..=12, 1;
    history_eval_swing_cap = 400, 0..=1500, 60;
    history_second_search_percent = 50, 0..=150, 10;
    history_table_cutoff_percent = 50, 0..=150, 10;

    // Move ordering
    order_victim_weight = 13, 4..=24, 2;
    order_good_capture_divisor = 42, 16..=128, 6;
    order_policy_weight = 1300, 400..=1500, 100;

    // The transposition table
    table_surprise_depth = 4, 0..=8, 1;
    table_inherit_pv_depth = 4, 1..=8, 1;
    table_age_weight = 4, 1..=12, 1;
    table_keep_depth = 4, 1..=8, 1;
    table_keep_depth_pv = 2, 0..=4, 1;
    tablebase_depth_bonus = 6, 0..=12, 1;

    // Hindsight reductions
    hindsight_deepen_reduction = 2816, 1024..=5120, 256;
    hindsight_shallow_swing = 142, 20..=300, 15;

    // Razoring
    razor_margin_per_ply = 360, 150..=600, 30;
    razor_depth = 4, 1..=7, 1;
    razor_alpha_cap = 2000, 500..=4000, 200;

    // Reverse futility pruning
    reverse_futility_per_ply = 70, 30..=140, 7;
    reverse_futility_per_ply_squared = 1, 0..=10, 1;
    reverse_futility_improving = 62, 0..=140, 8;
    reverse_futility_uncertainty_percent = 44, 0..=150, 12;
    reverse_futility_was_pv = 60, 0..=300, 15;
    reverse_futility_minimum = 20, 0..=80, 6;
    reverse_futility_depth = 13, 5..=18, 1;

    // Null move pruning
    null_move_depth = 3, 2..=5, 1;
    null_move_surplus = 160, 0..=400, 25;
    null_move_surplus_per_ply = 18, 0..=40, 3;
    null_move_reduction = 5150, 2500..=6500, 250;
    null_move_reduction_per_ply = 315, 150..=500, 25;
    null_move_surplus_divisor = 210, 100..=400, 20;
    null_move_surplus_cap = 4, 1..=8, 1;
    null_move_verify_depth = 16, 10..=24, 1;
    null_move_verify_percent = 75, 40..=100, 6;

    // ProbCut
    probcut_depth = 5, 5..=8, 1;
    probcut_reduction = 4, 2..=4, 1;
    probcut_margin = 226, 120..=400, 18;
    probcut_improving = 60, 0..=110, 10;
    probcut_table_margin = 410, 200..=800, 30;
    probcut_table_reduction = 4, 2..=6, 1;

    // Reductions of a whole node
    internal_iterative_depth = 5, 2..=8, 1;
    new_best_reduction_min_depth = 3, 2..=5, 1;
    new_best_reduction_depth = 13, 6..=20, 1;

    // The odds of a quiet move, as hundredths of their logarithm
    odds_history_weight = 38, 0..=100, 8;
    odds_lag_weight = 30, 0..=100, 8;
    odds_lateness_weight = 125, 60..=200, 12;
    odds_lead_weight = 70, 20..=120, 8;
    odds_lead_cap = 200, 0..=400, 30;
    odds_deficit_cap = 450, 100..=800, 50;
    odds_improving = 60, 0..=150, 15;
    odds_cut_node = 60, 0..=150, 15;

    // Pruning of single moves: late move, futility and static exchange evaluation
    late_move_log_odds = 10, -100..=200, 20;
    late_move_log_odds_per_ply = 72, 30..=150, 10;
    futility_margin = 100, 50..=350, 18;
    futility_per_ply = 76, 50..=200, 10;
    futility_depth = 8, 4..=13, 1;
    futility_history_divisor = 200, 80..=800, 25;
    exchange_quiet_per_ply_squared = 28, 8..=50, 3;
    exchange_noisy_per_ply = 118, 50..=200, 10;
    exchange_check_per_ply = 150, 50..=300, 15;
    exchange_history_divisor = 64, 24..=200, 8;

    // Singular extensions
    singular_depth = 6, 4..=9, 1;
    singular_table_depth_slack = 3, 1..=5, 1;
    singular_margin_sixteenths = 22, 6..=48, 3;
    singular_double_margin = 6, 0..=60, 4;
    singular_triple_margin = 60, 30..=200, 12;
    singular_rescue_margin = 0, -60..=120, 8;
    singular_pv_margin = 220, 50..=400, 25;
    singular_line_percent = 150, 100..=300, 10;
    singular_line_slack = 6, 0..=16, 1;
    singular_shuffle_plies = 10, 4..=20, 1;
    singular_negative_extension = 2, 1..=3, 1;

    // Late move reductions
    reduction_base = 1090, 0..=1600, 90;
    reduction_log_weight = 360, 250..=550, 20;
    reduction_relief_per_move = 45, 0..=90, 6;
    reduction_noisy = 1350, 0..=2048, 120;
    reduction_quiet = 330, 0..=1500, 120;
    reduction_lag_weight = 16, 0..=80, 6;
    reduction_non_pv = 400, 0..=2048, 120;
    reduction_cut_node = 2000, 0..=3072, 160;
    reduction_no_table_move = 600, 0..=2048, 120;
    reduction_not_improving = 750, 0..=2048, 120;
    reduction_noisy_table_move = 900, 0..=2048, 120;
    reduction_cutoff_count = 2, 1..=6, 1;
    reduction_many_cutoffs = 1050, 0..=2048, 120;
    reduction_alpha_raised = 350, 0..=2048, 120;
    reduction_was_pv = 1100, 0..=2560, 130;
    reduction_deep_entry = 450, 0..=2048, 120;
    reduction_failed_pv = 700, 0..=2048, 120;
    reduction_check = 1100, 0..=2048, 120;
    reduction_history_divisor = 10, 5..=24, 1;
    reduction_correction_weight = 7, 0..=16, 1;
    reduction_early_move = 3400, 2000..=6000, 250;
    deeper_margin = 50, 15..=120, 7;
    deeper_margin_per_ply = 2, 0..=8, 1;
    shallower_margin = 8, 0..=30, 2;

    // Quiescence search
    quiescence_futility_margin = 140, 80..=400, 20;
    quiescence_gain_weight = 2, 1..=4, 1;
    quiescence_exchange_threshold = -40, -150..=0, 12;
    quiescence_exchange_margin = 200, 100..=400, 20;
    quiescence_move_limit = 3, 2..=8, 1;

    // The mate hunt
    mating_imbalance = 1000, 300..=2000, 80;
    mating_reduction = 2000, 0..=4096, 200;
    mating_cornered_moves = 12, 0..=24, 2;
    mating_pressure_lead = 1000, 300..=2000, 80;
    mating_pressure_per_square = 100, 0..=120, 12;
    mating_pressure_ramp = 512, 256..=1024, 50;

    // Time management
    time_moves_to_plan = 24, 12..=45, 2;
    time_increment_percent = 88, 40..=100, 5;
    time_hard_percent = 60, 30..=80, 5;
    time_hard_overrun = 6, 3..=8, 1;
    time_trend_depth = 6, 3..=10, 1;
    time_node_share_base = 210, 200..=320, 10;
    time_node_share_weight = 165, 100..=195, 10;
    time_stability_base = 80, 50..=110, 5;
    time_stability_weight = 70, 20..=140, 8;
    time_score_drop_divisor = 120, 50..=300, 12;
    time_score_drop_min_percent = 80, 50..=100, 5;
    time_score_drop_max_percent = 150, 100..=220, 10;

    // Thread voting
    vote_base = 12, 1..=40, 3;
}

"""The kernels run on the CPU if there is no card. `FERZ_TUNING` names the program that they are held to."""

import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import chess
import numpy as np
import records as record
import torch
from export import network_file
from kernels import DEVICE, call, zeros
from model import Model, losses
from teacher import COMPRESSED, INPUTS_HASH, SCORE_SCALE, VERSION, Teacher

TUNING = os.environ.get("FERZ_TUNING", "ferz-tuning")
FEW = ["--nodes", "20", "--threads", "1", "--shard-size", "2000"]


def leb128(numbers, length):
    places = np.arange(length)
    data = (numbers[:, None] >> 7 * places & 0x7F | 0x80 * (places < length - 1)).astype("u1").tobytes()
    return COMPRESSED + struct.pack("<I", len(data)) + data


def made_up_teacher(width=128):
    def numbers(limit, count):
        return rng.integers(-limit, limit, count)

    rng, rows = np.random.default_rng(1), 32 * 704
    parts = [struct.pack("<4I", VERSION, 0, 0, INPUTS_HASH ^ 2 * width), leb128(numbers(90, width), 2)]
    parts += [leb128(numbers(30, rows * width), 1), leb128(numbers(1000, rows * 8), 3)]
    for _ in range(8):
        parts.append(bytes(4))
        for inputs, outputs in (width, 16), (32, 32), (32, 1):
            parts += [numbers(2000, outputs).astype("i4"), numbers(40, outputs * inputs).astype("i1")]
    return b"".join(bytes(part) for part in parts)


def label(name, network):
    """A shard in a folder of that name, scored by the bytes of a network file."""
    path, out = FOLDER / f"{name}.nnue", FOLDER / name
    path.write_bytes(network)
    command = [TUNING, "label", "--teacher-network", path, "--out", out, "--positions", "2000", *FEW]
    subprocess.run([*command, "--keep", "0.03", "--walks", "0"], check=True, capture_output=True)
    return record.read(out / "seed1-000000.bin")


def setUpModule():
    global FOLDER, RECORDS
    FOLDER = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    RECORDS = label("teacher", made_up_teacher())


def board(words):
    occupied, *codes, _ = (int(word) % 2**64 for word in words)
    codes, result = codes[0] | codes[1] << 64, chess.Board(None)
    for place, square in enumerate(chess.SquareSet(occupied)):
        code = codes >> 4 * place & 15
        result.set_piece_at(square, chess.Piece(code % 8 + 1, code < 8))
    return result


def train(model, steps, rate):
    for step in range(1, steps + 1):
        model.set_rates(step, rate, 0.01)
        model.train(RECORDS[step % 8 :: 8].contiguous())


class Tests(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(1)

    def test_the_teacher_scores_as_label_does(self):
        again = RECORDS.clone()
        record.scores(again)[:] = 0
        Teacher(FOLDER / "teacher.nnue").score(again)
        self.assertGreater(len(record.scores(RECORDS).unique()), 500)
        self.assertTrue(again.equal(RECORDS))

    def test_a_walk_makes_legal_moves_and_ends_out_of_check(self):
        def quiet_ends(start, plies):
            for move in start.legal_moves if plies else []:
                after = start.copy()
                after.push(move)
                after = after.mirror()
                after.ep_square = None
                yield from quiet_ends(after, plies - 1) if after.is_check() else [after.board_fen()]

        before = RECORDS[::10].contiguous()
        after = before.clone()
        call("walk", after, len(after), 1, 1, 1, zeros(8 * 6 * 64) + 1)
        self.assertGreater(float((after[:, 0] != 0).float().mean()), 0.95)
        for start, end in zip(before, after, strict=True):
            if end[0]:
                self.assertIn(board(end).board_fen(), quiet_ends(board(start), 6))

    def test_the_tables_gradients_are_those_of_pytorch(self):
        def sums(table, weights, found):
            groups, counts = found
            rows = groups.view(-1, len(counts), 4).transpose(0, 1).flatten(1).long()
            rows = rows.where(torch.arange(rows.shape[1], device=DEVICE) < 4 * counts[:, None], table.rows)
            return torch.nn.functional.embedding_bag(rows, weights, mode="sum")

        model = Model(256, 128)
        model.threats.own[0].uniform_(-20, 20)
        model.update_tables()
        tables, found = (model.pieces, model.threats), model.find_rows(RECORDS)
        weights = [(table.rounded.float() - 128).requires_grad_() for table in tables]
        pieces, threats = map(sums, tables, weights, found)
        neurons = pieces + torch.nn.functional.pad(threats, (0, 128)) + model.dense.accumulator_biases()
        accumulators = model.accumulate(*found)
        self.assertTrue(neurons.equal(accumulators.float()))

        firsts, seconds = torch.nn.functional.hardtanh(neurons, 0, 127).chunk(2, 1)
        upstream = torch.randn_like(firsts).half()
        (firsts * seconds * (upstream + 0.5) * 16 / 127).sum().backward()
        deltas = zeros(len(neurons) + 1, 256, dtype=torch.uint8)
        call("activate_backward", accumulators, len(neurons), 256, upstream, 0.5, deltas)
        for table, rows, exact in zip(tables, found, weights, strict=True):
            table.backward(rows, deltas)
            # A delta has three significant bits, which is an error of 5%.
            self.assertLess((table.gradients - exact.grad[:-1]).norm() / exact.grad[:-1].norm(), 0.06)

    def test_a_model_learns_and_packs_into_a_network_that_the_engine_scores_alike(self):
        model = Model(384, 256)
        untrained = losses(model.evaluate(RECORDS), RECORDS).mean()
        train(model, 32, 0.01)
        self.assertLess(losses(model.evaluate(RECORDS), RECORDS).mean(), untrained / 2)
        whole = len(zlib.compress(network_file(model, RECORDS)))
        model.choose_steps(whole / 2)
        for share in 0.5, 1:
            model.freeze(share)
            train(model, 2, 0.001)
        file = network_file(model, RECORDS)
        self.assertLess(len(zlib.compress(file)), 0.7 * whole)

        labelled = label("pupil", file)
        expected = model.evaluate(labelled) * SCORE_SCALE
        self.assertGreater(expected.std(), 100)
        self.assertLess((record.scores(labelled) - expected).abs().max(), 4 + expected.abs().max() / 500)

    def test_a_run_writes_a_network_and_bad_input_is_named(self):
        def run(**changes):
            games = (
                f"{TUNING} label --teacher-network {FOLDER}/teacher.nnue --positions 9000000 {' '.join(FEW)}"
            )
            flags = {
                "teacher_network": "teacher.nnue",
                "held_out": "teacher",
                "games": games,
                "out": "a.nnue",
            }
            flags |= {
                "minutes": 0.02,
                "width": 128,
                "threat_width": 128,
                "batch": 16,
                "pool": 9000,
                **changes,
            }
            flags = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
            script = Path(__file__).absolute().with_name("train.py")
            command = [sys.executable, script, *flags]
            return subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, check=False)

        done = run()
        self.assertIn("100%", done.stdout, done.stderr)
        label("run", (FOLDER / "a.nnue").read_bytes())
        self.assertIn("a.nnue exists", run().stderr)
        self.assertIn("by another teacher", run(out="b.nnue", held_out="run").stderr)
        self.assertIn("a.nnue is not a network of Stockfish", run(out="b", teacher_network="a.nnue").stderr)
        self.assertIn("the games ended early: error:", run(out="b.nnue", games=f"{TUNING} label").stderr)

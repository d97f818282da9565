"""Writes a small valid input of each format into FOLDER/scores and FOLDER/samples."""

import gzip
import io
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

MATRIX = np.array([[0.9, 0.1], [0.2, 0.8]], "f4")
LABELS = b"%%id,subject,set\np,A,x\nq,,y\na,A,x\nb,B,y\n"
TWO_LABELS = b"%%id,subject\n0,A\n1,B\n"
LIST = b"probe,candidate,score\np,a,0.9\np,b,0.1\nq,a,-0.25\nq,b,NA\n"


def saved(save: Callable[[io.BytesIO], object]) -> bytes:
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def parquet(**columns: list[Any]) -> bytes:
    table = pa.table(columns)
    return saved(lambda file: pq.write_table(table, file, compression="none", store_schema=False))


def bee(kind: bytes, cells: bytes) -> bytes:
    return b"S2\nt\nq\n" + kind + b" 2 2 xV4\x12\n" + cells


ARRAYS = [
    saved(lambda file: np.save(file, MATRIX)) + TWO_LABELS,
    saved(lambda file: np.save(file, MATRIX.T.astype(">f2"))),
]
SCORES = [
    *ARRAYS,
    LIST + LABELS,
    gzip.compress(LIST),
    LIST.decode().encode("utf-16"),
    b'Title\n# note\nProbe;candidate;distance;probe_subject\r\n"\'=p";a;0,5;A\r\n',
    b",a,b\np,0.9,0.1\nq,,0.8\n" + LABELS,
    b"a\tb\na\t1.5\t2\nb\t3\t4\n",
    b"0.5 0.25\n1e-3 nan\n",
    b"".join(b"s%d s%d p%d 0.%d\n" % (at % 4, at // 4, at // 4, at) for at in range(24)),
    b"A m A p 1\nB m A p 2\n",
    b"probe_template_id,probe_subject_id,bio_ref_subject_id,score\np,A,A,1\n",
    b"p a 1\np b 2\nq a 3\nq b 4\n%%p a\np b\nq b\n",
    b"searchId candidateRank searchRetCode isAssigned templateId score\np 0 0 1 a 9\nq 0 4 0  -1\n",
    b'{"probe":"p","candidate":1,"score":0.5}\n{"probe":"q","candidate":null,"score":null}\n',
    bee(b"MF", MATRIX.tobytes()) + b"%%" + bee(b"MB", b"\xff\x7f\x00\xff"),
    saved(lambda file: np.savez(file, D=MATRIX, I=[[0, 1], [1, -1]])) + TWO_LABELS,
    parquet(probe=["p", "q"], candidate=[1, 2], score=[0.5, None]),
]
SAMPLES = [
    b"\x00" + struct.pack("<iff", 2, 1, 2) * 2,
    b"\x01path,subject,set,left_x,left_y,right_x,right_y\na,A,gallery,1,2,3,4\na,A,x,,,,\n",
    b"\x02name,x31,y31,x36,y36\ni000qa-fn,1,2,3,4\nir000qa-fn,0,0,3,4\n",
    b"\x0300001aa 1 2\t3.5 4\n%%00001aa.sfi \t00001aa.sfi\n",
    b'\x04{"id":1,"name":"n","metric":"l2","vector":[1],"scores":[[null]],"template":{}}',
    b"\x05id,subject,age,e0,e1\np,A,3,0.5,2\nq,B,4,1,2\n" + LABELS,
    b'\x05{"id":"p","v":[0.5,2]}\n{"id":"q","v":[1,2]}\n',
    b"\x05" + parquet(id=["p", "q"], v=[[0.5, 2.0], None]),
    *(b"\x05" + array for array in ARRAYS),
]

if __name__ == "__main__":
    with_options = [bytes([choice]) + seed for seed in SCORES for choice in (0x2F, 0x6F, 0x8F)]
    for target, seeds in {"scores": with_options, "samples": SAMPLES}.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / f"seed-{number}").write_bytes(seed)

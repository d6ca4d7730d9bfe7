import os

import pytest
from conftest import Program

LT = (
    "[2027-01-02 10:00:00][cublasLt][7][Trace][cublasLtSSSMatmul] "
    "A=0X7F00 Adesc=[type=R_32F rows=5 cols=3 ld=8] B=0X7F10 Bdesc=[type=R_32F rows=5 cols=4 ld=5] "
    "C=0X7F28 Cdesc=[type=R_32F rows=3 cols=4 ld=3] D=0X7F28 Ddesc=[type=R_32F rows=3 cols=4 ld=3] "
    "computeDesc=[computeType=COMPUTE_32F scaleType=R_32F transa=OP_T] beta=1 outOfPlace=0"
)
ROC = (
    "./rocblas-bench -f gemm_strided_batched -r f64_r --transposeA N --transposeB T -m 3 -n 4 -k 5 "
    "--alpha -1 --lda 3 --stride_a 0 --ldb 4 --stride_b 20 --beta 0 --ldc 3 --stride_c 12 "
    "--batch_count 6"
)
HIP = (
    "hipblaslt-bench --api_method c -m 3 -n 4 -k 5 --lda 5 --ldb 5 --ldc 3 --ldd 3  --stride_a 0 "
    "--alpha 1.000000 --beta 0.000000 --transA T --transB N --batch_count 1 --scaleA 0 --a_type "
    "bf16_r --b_type bf16_r --c_type bf16_r --d_type bf16_r --bias_type f32_r --compute_type f32_r "
    "--solution_index -21 --activation_type none"
)
TORCH = "GemmStridedBatchedTunableOp_Half_NT,nt_3_4_5_B_2_ld_8_4_3,Default,0.5"


def inspected(kerf, *lines, end="\n"):
    (kerf.folder / "app.log").write_bytes(end.join(lines).encode())
    return kerf.json("inspect", "app.log")


@pytest.mark.parametrize(
    "line, same",
    [
        (LT, "type=f32,trans_a=T,lda=8,beta=1,align=8"),
        (
            LT.replace("E_32F", "E_32F_FAST_TF32"),
            "type=f32,trans_a=T,lda=8,beta=1,align=8,accuracy=tf32",
        ),
        (ROC, "trans_b=T,batch=6,stride_a=0"),
        (HIP, "type=bf16,trans_a=T"),
        (TORCH, "type=f16,trans_b=T,batch=2,lda=8"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_call_becomes_its_problem_and_repeats_its_calls(kerf, line, same, end):
    found = inspected(kerf, "step 1", line, "", "    41 " + line, "done", end=end)
    assert (
        found["problems"] == kerf.json("inspect", f"gemm:m=3,n=4,k=5,{same},calls=42")["problems"]
    )
    assert found["other_lines"] == 2


@pytest.mark.parametrize(
    "line, cause",
    [
        (LT.replace("OP_T", "OP_T epilogue=EPILOGUE_BIAS"), "EPILOGUE_BIAS"),
        (LT.replace("COMPUTE_32F", "COMPUTE_32F_FAST_16F"), "FAST_16F"),
        (LT.replace("ld=8", "ld=8 order=ORDER_ROW"), "ORDER_ROW"),
        (LT.replace("outOfPlace=0", "outOfPlace=1"), "another matrix"),
        (LT[:150], "cut short"),
        (ROC.replace("f64_r", "f16_r"), "computes f16 in f16"),
        (ROC.replace("gemm_strided_batched", "trsm"), "trsm"),
        (ROC.replace("--ldb 4", "--ldb 1"), "ldb=1"),
        (HIP + " --bias_vector", "bias_vector"),
        (HIP.replace("--d_type bf16_r", "--d_type f32_r"), "mixes"),
        (HIP.replace("none", "gelu"), "gelu"),
        (TORCH.replace("StridedBatched", "AndBias"), "bias"),
        (TORCH.replace("Half", "tf32"), "tf32"),
    ],
)
def test_a_call_that_kerf_cannot_represent_is_reported(kerf, line, cause):
    found = inspected(kerf, TORCH, line, line)
    [left_out] = found["left_out"]
    assert cause in left_out["cause"] and (left_out["calls"], left_out["first"]) == (2, "app.log:2")
    assert len(found["problems"]) == 1


def test_the_heavy_few_are_counted(kerf):
    lines = [f"{calls} gemm:m={i + 1},n=1,k=1" for i, calls in enumerate([60, 36, 2, 1, 1])]
    assert inspected(kerf, *lines)["problems_for_95pct"] == 2


def test_the_sample_log_keeps_all_its_calls(kerf, data):
    found = kerf.json("inspect", data / "vendor_logs/cublaslt.log")
    assert sum(problem["calls"] for problem in found["problems"]) == 35
    assert [left_out["calls"] for left_out in found["left_out"]] == [12]


def test_a_plans_misses_are_the_next_workload(kerf):
    example = Program("gemm_example", kerf.folder)
    recording = {"env": {**os.environ, "KERF_MISSES": "misses.txt"}}
    example(**recording)
    kerf("tune", "misses.txt", "-o", "t.json", "--cache", "warm")
    (kerf.folder / "misses.txt").unlink()
    assert "match: exact" in example("t.json", **recording).stdout
    assert not (kerf.folder / "misses.txt").exists()

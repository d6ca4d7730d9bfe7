import pytest

CLEAN = "type,m,n,k,trans_a\nf32,16,8,1024,T\nf64,3,3,3,N\n"

SAVED_FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "upper case": CLEAN.upper(),
    "no last line end": CLEAN.strip(),
    "title": "Shapes: m, n and k\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "comments": CLEAN.replace("\nf64", "\n# small\nf64"),
    "other spellings": 'Type,M,N,K,Trans A\n"fp32",16.0,8,1024,true\ndouble,3,3,3,\n',
    "other columns": 'k,n,m,remark,trans_a,type\n1024,8,16,"a, b",T,f32\n3,3,3,,N,f64\n',
}


def problems_of(kerf, text, *words):
    (kerf.folder / "list.csv").write_bytes(text.encode())
    return kerf.json("inspect", "list.csv", *words)["problems"]


def test_a_clean_list(kerf):
    assert problems_of(kerf, CLEAN)[0] == {
        "family": "gemm",
        "calls": 1,
        "type": "f32",
        "m": 16,
        "n": 8,
        "k": 1024,
        "trans_a": "T",
        "trans_b": "N",
        "batch": 1,
        "flops": 2 * 16 * 8 * 1024,
        "bytes": 4 * (16 * 1024 + 1024 * 8 + 16 * 8),
    }


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_list_as_people_save_it(kerf, form):
    assert problems_of(kerf, SAVED_FORMS[form]) == problems_of(kerf, CLEAN)


def test_one_key_makes_a_header(kerf):
    assert problems_of(kerf, "set,matrix\nsmall,rmat4\n")[0]["rows"] == 16


def test_set_fills_only_what_is_left_out(kerf):
    problem = problems_of(kerf, "m,n\n4,5\n", "--set", "k=6", "--set", "m=9,type=c64")[0]
    assert (problem["m"], problem["k"], problem["type"]) == (4, 6, "c64")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("m,n,k\n1,2,3\n\n1,x,3\n", "list.csv:4: n=x is not a whole number"),
        ("m,n,k,bacth\n1,2,3,4\n", "list.csv:1: unknown column 'bacth'; head it 'batch'"),
        ("m,n,k\n1,024,2,3\n", "list.csv:2: 4 cells"),
        ("m;n;k\n1.024;2;3\n", "list.csv:2: m=1.024 is ambiguous"),
        ("m,n,k,precision\n1,2,3,f16\n", "list.csv:2: the type is unclear"),
        ('m,n,k\n1,2,"3\n', "list.csv:2: a quotation is never closed"),
        ("1,2,3\n", "no header row"),
        ("m,n,k\n", "holds no problems"),
    ],
)
def test_a_bad_list_is_named_by_line_and_cause(kerf, text, cause):
    (kerf.folder / "list.csv").write_text(text)
    assert cause in kerf.refusal("inspect", "list.csv")


def test_the_benchmark_shapes(kerf, data):
    assert len(kerf.json("inspect", data / "gemm_shapes.csv")["problems"]) == 181

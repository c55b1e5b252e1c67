"""Random expressions. Most are well typed, and some are not, so that errors are compared too."""

import re
from random import Random

# Each capital word stands for an expression of that sort.
FORMS = {
    "NUM": """
        0 ; 1 ; 2 ; 3 ; 10 ; 0.1 ; 2.50 ; -1 ; 1e3 ; "4"
        | (NUM + NUM) ; (NUM - NUM) ; (NUM * NUM) ; (NUM / 3) ; (NUM / 2) ; (NUM % 3) ; -(NUM)
        ; length(ANY) ; max(NUM, NUM) ; min(NUMS...) ; ceil(NUM) ; floor(NUM) ; abs(NUM) ; sum(NUMS)
        ; tonumber(STR) ; index(LIST, ANY) ; signum(NUM) ; pow(2, NUM) ; parseint(STR, 16)
        ; (BOOL ? NUM : NUM) ; coalesce(null, NUM)
    """,
    "STR": r"""
        "" ; "a" ; "b" ; "7.0" ; "0" ; "true" ; "us-east-1" ; "A b,c" ; " é\"\n" ; "a/b/" ; "<$${x}"
        | "${ANY}-${STR}" ; "${STR}" ; "%{if BOOL} x %{~else~} y%{endif}" ; "a ${~ STR ~} b"
        ; "%{for k, v in LIST}${k}=${v},%{endfor}" ; upper(STR) ; lower(STR) ; title(STR)
        ; tostring(ANY) ; join(STR, LIST) ; replace(STR, STR, STR) ; trimspace(STR) ; chomp(STR)
        ; replace(STR, "/([a-z])-?/", "$1$${1}_") ; replace(STR, "/b*/", "-") ; trim(STR, STR)
        ; substr(STR, NUM, NUM) ; trimprefix(STR, STR) ; trimsuffix(STR, STR) ; strrev(STR)
        ; jsonencode(ANY) ; format("%s|%5v|%q", STR, ANY, STR) ; format("%03d|%-4d", NUM, NUM)
        ; format("%.1f|%[1]v|%%", NUM) ; format("%v", ANY) ; basename(STR) ; dirname(STR)
        ; regex("[[:alpha:]]+$", STR) ; base64decode(base64encode(STR)) ; md5(STR) ; urlencode(STR)
        ; indent(2, STR) ; coalesce(STR, ANY) ; base64sha256(STR)
    """,
    "BOOL": """
        true ; false ; "true"
        | (ANY == ANY) ; (LIST != LIST) ; (NUM < NUM) ; (NUM >= NUM) ; !BOOL ; can(ANY)
        ; (can(ANY) && can(ANY)) ; (can(ANY) || can(ANY)) ; contains(LIST, STR) ; tobool(STR)
        ; alltrue([BOOL, BOOL]) ; anytrue(LIST) ; startswith(STR, STR) ; endswith(STR, STR)
        ; strcontains(STR, STR) ; (ANY == null)
    """,
    "NUMS": """
        [1] ; [3, 10, 2] ; [2, 2]
        | [NUM, NUM] ; range(NUM) ; range(NUM, NUM) ; range(0, NUM, NUM) ; toset(NUMS)
    """,
    "LIST": """
        [] ; ["b", "a", "b"] ; [10, 9] ; [1, "a"] ; [{ a = 10 }, { a = 9 }, { a = 9 }] ; [null]
        | NUMS ; [ANY] ; [STR, STR] ; [ANY, ANY] ; [MAP, MAP] ; [LIST, LIST] ; tolist(LIST)
        ; toset(LIST) ; concat(LIST, LIST) ; flatten([LIST, ANY]) ; distinct(LIST) ; compact(LIST)
        ; reverse(LIST) ; sort(LIST) ; slice(LIST, 0, 1) ; keys(MAP) ; values(MAP) ; split(STR, STR)
        ; setunion(LIST, LIST) ; setsubtract(LIST, LIST) ; setintersection(LIST, LIST)
        ; setproduct(LIST, LIST) ; chunklist(LIST, NUM) ; coalescelist(LIST, LIST) ; (ANY)[*]
        ; (LIST)[*].a ; (LIST).*.a ; [for v in LIST : v if BOOL] ; [for k, v in MAP : [k, v]]
        ; [for k, v in LIST : k] ; (BOOL ? LIST : LIST) ; (BOOL ? LIST : []) ; (BOOL ? null : LIST)
        ; regexall("[a-z]", STR) ; regexall("(?P<x>a)|(?P<y>b)", STR) ; regex("(.)(-)?", STR)
        ; formatlist("%s-%v", LIST, STR) ; matchkeys(LIST, LIST, LIST) ; csvdecode("a,b\\n1,${STR}")
    """,
    "MAP": """
        {} ; { a = 1 } ; { b = "x", a = 2 } ; { a = null } ; { a = ["b"], b = ["a", "b"] }
        | { a = ANY } ; { a = ANY, b = ANY } ; { (STR) = ANY } ; tomap(MAP) ; merge(MAP, MAP)
        ; merge(MAP, null) ; zipmap(LIST, LIST) ; transpose(MAP) ; { for k, v in MAP : k => [v] }
        ; { for v in LIST : v => ANY } ; { for k, v in LIST : v => k... } ; (BOOL ? MAP : MAP)
        ; (BOOL ? MAP : {})
    """,
    "ANY": """
        null ; NUM ; STR ; BOOL ; LIST ; MAP
        | NUM ; STR ; BOOL ; LIST ; MAP ; (LIST)[NUM] ; (MAP).a ; (MAP)[STR] ; try(ANY, ANY)
        ; lookup(MAP, STR, ANY) ; element(LIST, NUM) ; one(LIST) ; (BOOL ? ANY : ANY)
        ; coalesce(ANY, ANY) ; jsondecode(jsonencode(ANY)) ; yamldecode(jsonencode(ANY))
        ; yamldecode(STR)
    """,
}


def random_expression(random: Random, sort="ANY", depth=3):
    if random.random() < 0.04:
        sort = random.choice(list(FORMS))
    leaves, branches = (part.split(" ; ") for part in " ".join(FORMS[sort].split()).split(" | "))
    form = random.choice(branches if depth > 0 and random.random() < 0.85 else leaves).strip()
    inner = depth - (form not in FORMS)
    return re.sub(
        r"\b(NUMS?|STR|BOOL|LIST|MAP|ANY)\b",
        lambda found: random_expression(random, found[0], inner),
        form,
    )

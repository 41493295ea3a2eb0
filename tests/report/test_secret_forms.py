"""The ways in which code spells a secret, and the ordinary code that only looks like one."""

import time

import pytest

from lakelint.masking import holds_secret, masked_line, shown_line

# Expressions of a model, with % for the secret.
EXPRESSIONS = [
    "decrypt(x, '%')",
    "DECRYPT (x,\n  '%',\n  'aad', 'AES-GCM')",
    "try_decrypt_raw(x, to_binary('%', 'hex'), y)",
    "aes_encrypt(concat(x, ')'), '%')",
    "aead.decrypt_string(from_base64('%'), x, '')",
    "keys.add_key_from_raw_bytes(x, 'AES_GCM', b'%')",
    "pgp_sym_decrypt(x::bytea, $$%$$)",
    "pgp_sym_encrypt(x, 'it''s\n%')",
    "encrypt('aes-256-ofb', x, 'a' || '%')",
    "decryptbypassphrase(N'%', x)",
    "hmac(x, '%', 'sha256')",
    'hmac_sha256(x, "%")',
    "crypt(x, '%')",
    "f(x, password => '%')",
    "f(x, api_key :=\n  '%')",
    "f(x, salt => concat('a', '%'))",
    "f('Invalid token ' || x, password => '%')",
    "case when password = '%' then 1 end",
    "case when t.client_secret in ('a', '%') then 1 end",
    "case when api_key<>'%' then 1 end",
    "(select '%' as password)",
    "(select cast('%' as varchar(20)) AS \"API_KEY\")",
    "(select 'a' ||\n '%'::text as hash_salt)",
    "(select case when x = 1 then '%' else 'b' end as db_password)",
    "(select '%' password)",
    "object_construct('password', '%')",
    "{'api_key': '%'}",
    "md5(x || '{{ env_var('DBT_ENV_SECRET_SALT', '%') }}')",
    'md5(x || \'{{ env_var("DBT_ENV_SECRET_ANY",\n default="%") }}\')',
    "md5(x || '{{ var('encryption_key_v2', '%') }}')",
    "md5(x || '{{ var('pepper') | default('%') }}')",
    "md5(x || '{{ var('salt', none) or '%' }}')",
    "md5(x || '{{ env_var('DBT_ENV_SECRET_A', '') | default('%', true) }}')",
    "decrypt(x, '{{ var('k', '%') }}')",
    "f(x, 'postgres://me:%@[::1]/shop')",
]
STATEMENTS = [
    "{% set api_key = '%' %}",
    '{%- set pii_salt =\n  "a" ~\n  "%" -%}',
    "{% set private_key %}\nfirst\n%\n{% endset %}",
    "{% set secrets = {\n 'a': '%',\n} %}",
    "{{ hash_of('email', salt='%') }}",
    "{% macro hashed(column, salt='%') %}",
    "declare @password varchar(20) = '%';",
    "host=db password=ab(%",
    "f(salt=concat(x, '%'))",
    "password : %",
    "where '%' = password",
    "where lower(password::text) = '%'",
    "coalesce(password, '%')",
    "'%' as salt_for_email",
    "{{ env_var('SNOWFLAKE_PASS', '%') }}",
    "decrypt(replace(x, '\\', ''), '%')",
    "declare salt string default '%';",
    "create user me password E'%'",
    "vars:\n  encryption_key: %\n",
    "vars: {a: 1,\n  hash_salt: %}",
    "password: >\n  first\n\n  %\nhost: a",
    "password: first\n  %",
    "password: 'first\n  %'",
    "password:\n  %",
    "credentials:\n  user: me\n  odd: %",
    "secrets:\n- %",
    "- property: password\n  value: %",
    '{"key": "api_key", "value": "%"}',
    '"headers": {\n  "X-Odd": "%"\n}',
    "sql: 'select decrypt(x, ''%'')'",
    '"sql": "select decrypt(x, \\"%\\")"',
    'password = """first\n%"""',
    "os.environ.get('DB_PASS', '%')",
    "note: |\n  -----BEGIN PRIVATE KEY-----\n  %\n  -----END PRIVATE KEY-----",
]
ORDINARY = [
    "select 'x' as status, 'y' as order_key, 3 as token_count, 'z' as primary_key",
    "where order_key = 'a' and token_type = 'refresh' and password_changed_at > '2024-01-01'",
    "select password::text, token:kind::string, 'a' as b from t",
    "select 'a' as b, password, 'c' as d, coalesce(token, '') as token",
    "select 'a' as b, t.value as password",
    "select payload ->> 'password' as password, json_value(p, '$.token') as token",
    "case when token = other then 'same' else 'differs' end",
    "where kind in ('token', 'card') and password = old_password and b = 'c'",
    "decrypt(x, '{{ var('encryption_key') }}', 'AES-GCM') as y, 'a' as b",
    "decrypt(\"ssn\", k) || 'Invalid token ' || x || 'a'",
    "parse_date('%Y-%m-%d', signed) as signature, {{ load(headers=true, a='pass', b='c') }}",
    "{% set status = namespace(columns='pass', types='fail') %}",
    "hmac(x, k, 'sha256') || 'suffix'",
    "{{ decrypt('email') }} as email, {{ var('salt') }} as salt",
    "{{ config(unique_key='id', tags=['token', 'daily']) }}",
    "{% set columns = ['password', 'email'] %}",
    "password: \"{{ env_var('DBT_ENV_SECRET_PASSWORD') }}\"\nhost: db",
    "columns:\n  token:\n    null_count: 0\n  b: 1",
    "- name: password\n  type: string",
    "dimension: password {\n  sql: ${TABLE}.password ;;\n}",
]


def planted(form, secret):
    return form.replace("%}", "\0").replace("{%", "\1").replace("%", secret).translate(_TAGS)


_TAGS = {0: "%}", 1: "{%"}


@pytest.mark.parametrize("form", [*EXPRESSIONS, *STATEMENTS])
def test_a_secret_is_starred_on_whichever_line_it_stands(form):
    text = planted(form.replace(": %}", ": % }"), "hunter2")
    shown = masked_line(text)
    assert "hunter2" not in shown and len(shown) == len(text)
    assert masked_line(shown) == shown and holds_secret(text)
    numbers = range(1, text.count("\n") + 2)
    assert [shown_line(text, n, 1, is_json=False) for n in numbers] == shown.split("\n")


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_code_stays_readable(text):
    assert masked_line(text) == text and not holds_secret(text)


def test_what_follows_a_secret_stays():
    text = "password: |\n  abc\nhost: db\nsql: select f(salt => 'abc', b => 'c'), 'd' as e"
    assert masked_line(text) == text.replace("abc", "***").replace("|", "*")


@pytest.mark.parametrize(
    "piece",
    [
        *("decrypt(", "token = '", "' as token ", ") as token ", "token = $$a", "key", "token:\n "),
        *("{% set token %}", "token='{{", "{token: ", "token = (", "token: a\n", "token =\n"),
    ],
)
def test_long_code_takes_linear_time(piece):
    started = time.process_time()
    masked_line(piece * 20_000)
    assert time.process_time() - started < 3


def test_many_lines_take_linear_time():
    started = time.process_time()
    assert not holds_secret("select order_key\n" + ", a\n" * 100_000)
    assert time.process_time() - started < 3

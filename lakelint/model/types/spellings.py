"""What each name of a scalar type means. `name()` stands for the name written with arguments."""

from lakelint.model.types.model import Type


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split(", ")}


_COMMON = _meanings(
    {
        "boolean": "boolean, bool",
        "tinyint": "tinyint, byte, int1",
        "smallint": "smallint, short, int2, int16, smallserial, serial2",
        "int": "int, integer, int4, int32, signed, serial, serial4",
        "bigint": "bigint, long, int8, int64, bigserial, serial8",
        "hugeint": "hugeint, int128",
        "utinyint": "utinyint, uint8, tinyint unsigned",
        "usmallint": "usmallint, uint16, smallint unsigned",
        "uint": "uint, uinteger, uint32, int unsigned, integer unsigned",
        "ubigint": "ubigint, uint64, bigint unsigned",
        "uhugeint": "uhugeint, uint128",
        "float": "float, float4, float32, real",
        "double": "double, float8, float64, double precision",
        "decimal": "dec, numeric, number, bignumeric(), bigdecimal()",
        "decimal(76,38)": "bignumeric, bigdecimal",
        "string": "string, text, str, utf8, varchar, nvarchar, varchar2, nvarchar2, clob, char, "
        "nchar, character, bpchar, character varying, char varying, nchar varying",
        "varchar": "string(), text(), varchar(), nvarchar(), varchar2(), nvarchar2(), "
        "character varying(), char varying(), nchar varying()",
        "char": "char(), nchar(), character(), bpchar()",
        "binary": "varbinary, blob, bytea, bytes",
        "time": "time without time zone",
        "time_tz": "timetz, time with time zone",
        "timestamp": "datetime, timestamp without time zone, timestamp_us",
        "timestamp(0)": "timestamp_s",
        "timestamp(3)": "timestamp_ms",
        "timestamp_ntz": "timestampntz",
        "timestamp_tz": "timestamptz, timestamp with time zone",
        "timestamp_ltz": "timestampltz, timestamp with local time zone",
        "json": "jsonb",
        "array": "list",
        "struct": "record, row",
    }
)

_SPARK = {"decimal(10,0)": "decimal, dec, numeric", "timestamp": "timestamp_ltz"}
_INTEGERS = "int, integer, bigint, smallint, tinyint, byteint"
_ZONELESS = (
    "timestamp",
    "timestamp_ntz",
    "timestampntz",
    "datetime",
    "timestamp without time zone",
)
_DIALECTS = {
    "bigquery": {
        "bigint": _INTEGERS,
        "double": "float",
        "decimal(38,9)": "numeric, decimal",
        "timestamp_tz": "timestamp",
    },
    "clickhouse": {
        "tinyint": "int8",
        "i256": "int256",
        "ui256": "uint256",
        "char": "fixedstring()",
        "wide_date": "date32",
        "timestamp(0)": "datetime, datetime32, timestamp",
        "timestamp(3)": "datetime64",
        "timestamp": "datetime64()",
        "decimal(10,0)": "decimal, dec, numeric",
        "enum": "enum8(), enum16()",
        "string": "varchar(), char(), text(), string()",
    },
    "databricks": _SPARK,
    "duckdb": {
        "decimal(18,3)": "decimal, dec, numeric",
        "string": "varchar(), char(), bpchar(), text(), string(), character varying()",
    },
    "duckle": {"decimal(18,4)": "decimal"},
    "olc": {"double": "number, decimal, numeric"},
    "postgres": {
        "double": "float",
        "decimal(max)": "decimal, numeric",
        "char(1)": "char, character",
    },
    "redshift": {"double": "float", "decimal(18,0)": "decimal, numeric"},
    "snowflake": {
        "decimal(38,0)": f"{_INTEGERS}, number, decimal, dec, numeric",
        "double": "float, float4, real",
        "varchar(1)": "char, character, nchar",
        "varchar": "char(), character(), nchar()",
        "time(9)": "time",
        "timestamp(9)": ", ".join(_ZONELESS),
        "timestamp": ", ".join(f"{word}()" for word in _ZONELESS),
        "timestamp_tz(9)": "timestamp_tz, timestamptz, timestamp with time zone",
        "timestamp_ltz(9)": "timestamp_ltz, timestampltz, timestamp with local time zone",
    },
    "spark": _SPARK,
}
_CLICKHOUSE_DIGITS = {"decimal32": "9", "decimal64": "18", "decimal128": "38", "decimal256": "76"}
_MEANINGS = {dialect: _meanings(spellings) for dialect, spellings in _DIALECTS.items()}

LOGICAL = "logical"  # As a dialect: the names of logical types, which have no synonyms.
CLOCKS = ("time", "time_tz", "timestamp", "timestamp_ntz", "timestamp_tz", "timestamp_ltz")
DEFAULT_SECOND_DIGITS = 6
_FLOAT_BITS = 24
# Their arguments, such as a display width, do not limit their values.
_UNSIZED = ("string", "boolean", "double", "tinyint", "smallint", "int", "bigint")
# The numbers are how Snowflake and JDBC print a VARCHAR that was given no length.
_NO_LENGTH = (("max",), ("16777216",), ("2147483647",))


def scalar(word: str, arguments: tuple[str, ...], dialect: str | None) -> Type:
    """The type that a lower-cased name means. A name that is not known stands for itself."""
    if dialect == LOGICAL:
        return Type(word, arguments)
    if dialect == "clickhouse" and word in _CLICKHOUSE_DIGITS:
        word, arguments = "decimal", (_CLICKHOUSE_DIGITS[word], *arguments)
    elif dialect == "clickhouse" and word.startswith("datetime"):
        # A time zone only says how an instant is shown.
        arguments = tuple(filter(str.isdecimal, arguments))
    own = _MEANINGS.get(dialect or "", {})
    key = f"{word}()" if arguments else word
    meaning = own.get(key) or _COMMON.get(key) or _COMMON.get(word, word)
    name, _, implied = (
        meaning.removesuffix(")").partition("(") if meaning != word else (word, "", "")
    )
    return _simplest(Type(name, arguments or tuple(filter(None, implied.split(",")))))


def _simplest(type: Type) -> Type:
    name, numbers = type.name, type.numbers
    if name in _UNSIZED or (name in CLOCKS and numbers == (DEFAULT_SECOND_DIGITS,)):
        return Type(name)
    if name in ("varchar", "binary") and type.arguments in _NO_LENGTH:
        return Type("string" if name == "varchar" else name)
    if name == "decimal" and len(numbers) == 1:
        return Type(name, (*type.arguments, "0"))
    if name == "float" and len(numbers) == 1:
        return Type("float" if numbers[0] <= _FLOAT_BITS else "double")
    return type

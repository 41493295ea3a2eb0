{#
  Stand-ins for the macros of dbt and of common packages, which a repository does not hold.
  Each reads and gives the same columns as the real one, and its text changes with each argument
  that changes the real one's result. `unknown` has no value, so it stands for any column.
#}

{% macro generate_schema_name_for_env(custom_schema_name, node) %}
  {{ custom_schema_name if target.name == "prod" and custom_schema_name is not none else target.schema }}
{% endmacro %}

{# Whole queries and lists of columns. #}

{% macro star(
    from, relation_alias=false, except=[], prefix="", suffix="", quote_identifiers=true, rename={}
) %}
  lakelint_columns((select * from {{ from }}), '{{ relation_alias or "" }}', '{{ prefix }}', '{{ suffix }}'
  {%- for column in except | list + rename | list %}, '{{ column }}'{% endfor %})
  {% for old in rename %}, {{ relation_alias ~ "." if relation_alias }}{{ old }} as {{ rename[old] }}{% endfor %}
{% endmacro %}

{% macro union_relations(
    relations, column_override=none, include=[], exclude=[],
    source_column_name="_dbt_source_relation", where=none
) %}
  {% if include %}
    select {{ source_column_name ~ "," if source_column_name }} {{ include | join(", ") }} from (
  {% endif %}
  {% for relation in relations %}
    (select
      {% if source_column_name %}'' as {{ source_column_name }},{% endif %}
      {{ dbt_utils.star(relation, except=exclude + [source_column_name or ""]) }}
    from {{ relation }} {% if where %}where {{ where }}{% endif %}
    {% if column_override %}limit '{{ column_override | replace("'", "") }}'{% endif %})
    {{ "outer union all by name" if not loop.last }}
  {% endfor %}
  {% if include %}) as unioned{% endif %}
{% endmacro %}

{% macro deduplicate(relation, partition_by, order_by) %}
  select * from {{ relation }}
  qualify row_number() over (partition by {{ partition_by }} order by {{ order_by }}) = 1
{% endmacro %}

{% macro pivot(
    column, values, alias=true, agg="sum", cmp="=", prefix="", suffix="",
    then_value=1, else_value=0, quote_identifiers=true, distinct=false
) %}
  {% for value in values %}
    computed('{{ agg }} {{ cmp }} {{ distinct }} {{ value | replace("'", "") }}', {{ column }}, {{ then_value }}, {{ else_value }})
    {% if alias and quote_identifiers and not (prefix ~ value ~ suffix).isidentifier() %}
      as {{ adapter.quote(prefix ~ value ~ suffix) }}
    {% elif alias and quote_identifiers %}
      as {{ prefix ~ value ~ suffix }}
    {% elif alias %}
      as {{ dbt_utils.slugify(prefix ~ value ~ suffix) }}
    {% endif %}
    {{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro unpivot(
    relation=none, cast_to="varchar", exclude=[], remove=[], field_name="field_name", value_name="value"
) %}
  select {% for column in exclude or [] %}{{ column }}, {% endfor %}
    '' as {{ field_name }}, {{ unknown }} as {{ value_name }}
  from {{ relation }}
{% endmacro %}

{% macro date_spine(datepart, start_date, end_date) %}
  select computed({{ start_date }}, {{ end_date }}) as date_{{ datepart }}
{% endmacro %}

{% macro generate_series(upper_bound) %}select computed({{ upper_bound }}) as generated_number{% endmacro %}

{% macro group_by(n) %}group by {{ range(1, n + 1) | join(", ") }}{% endmacro %}

{% macro fill_staging_columns(source_columns, staging_columns) %}
  {% for column in staging_columns %}
    {{ unknown }} as {{ column.alias or column.name }}{{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro source_relation() %}, '' as source_relation{% endmacro %}
{% macro apply_source_relation() %}, '' as source_relation{% endmacro %}

{% macro fill_pass_through_columns(pass_through_variable) %}
  {% for field in var(pass_through_variable, []) %}
    , {% if field is mapping %}{{ field.transform_sql or field.alias or field.name }} as {{ field.alias or field.name }}
    {% else %}{{ field }}{% endif %}
  {% endfor %}
{% endmacro %}

{% macro persist_pass_through_columns(pass_through_variable, identifier=none) %}
  {% for field in var(pass_through_variable, []) %}
    , {{ identifier ~ "." if identifier }}{{ (field.alias or field.name) if field is mapping else field }}
  {% endfor %}
{% endmacro %}

{# Questions to the warehouse. #}

{% macro get_column_values(table, column, order_by=none, max_records=none, default=none, where=none) %}
  {{ return(run_query("select " ~ column ~ " as value from " ~ table ~ (" where " ~ where if where)
    ~ (" order by " ~ order_by if order_by))) }}
{% endmacro %}

{% macro get_single_value(query, default=none) %}{{ return(run_query(query)) }}{% endmacro %}

{% macro get_filtered_columns_in_relation(from, except=[]) %}
  {{ return(adapter.get_columns_in_relation(from)) }}
{% endmacro %}

{# Expressions. #}

{% macro generate_surrogate_key(field_list) %}
  computed('generate_surrogate_key', {{ field_list | join(", ") }})
{% endmacro %}
{% macro safe_subtract(field_list) %}
  computed('safe_subtract', {{ field_list | join(", ") }})
{% endmacro %}
{% macro concat(fields) %}computed('concat', {{ fields | join(", ") }}){% endmacro %}
{% macro surrogate_key(field_list) %}
  {{ dbt_utils.generate_surrogate_key(([field_list] if field_list is string else field_list) + varargs | list) }}
{% endmacro %}
{% macro safe_add(field_list) %}computed('safe_add', {{ dbt_utils.surrogate_key(field_list, *varargs) }}){% endmacro %}
{% macro array_construct(inputs=[], data_type="") %}
  computed('array_construct'{% for input in inputs %}, {{ input }}{% endfor %})
{% endmacro %}
{% macro array_append(array, new_element) %}
  computed('array_append', {{ array }}, {{ new_element }})
{% endmacro %}
{% macro array_concat(array_1, array_2) %}
  computed('array_concat', {{ array_1 }}, {{ array_2 }})
{% endmacro %}
{% macro safe_divide(numerator, denominator) %}
  computed('safe_divide', {{ numerator }}, {{ denominator }})
{% endmacro %}
{% macro haversine_distance(lat1, lon1, lat2, lon2, unit="mi") %}
  computed('haversine_distance', {{ lat1 }}, {{ lon1 }}, {{ lat2 }}, {{ lon2 }}, '{{ unit }}')
{% endmacro %}
{% macro width_bucket(expr, min_value, max_value, num_buckets) %}
  computed('width_bucket', {{ expr }}, {{ min_value }}, {{ max_value }}, {{ num_buckets }})
{% endmacro %}
{% macro equals(expr1, expr2) %}computed('equals', {{ expr1 }}, {{ expr2 }}){% endmacro %}

{% macro dateadd(datepart, interval, from_date_or_timestamp) %}
  computed('dateadd', '{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{% endmacro %}
{% macro timestamp_add(datepart, interval, from_timestamp) %}
  computed('timestamp_add', '{{ datepart }}', {{ interval }}, {{ from_timestamp }})
{% endmacro %}
{% macro datediff(first_date, second_date, datepart) %}
  computed('datediff', {{ first_date }}, {{ second_date }}, '{{ datepart }}')
{% endmacro %}
{% macro timestamp_diff(first_date, second_date, datepart) %}
  computed('timestamp_diff', {{ first_date }}, {{ second_date }}, '{{ datepart }}')
{% endmacro %}
{% macro date_trunc(datepart, date) %}
  computed('date_trunc', '{{ datepart }}', {{ date }})
{% endmacro %}
{% macro date_part(datepart, date) %}
  computed('date_part', '{{ datepart }}', {{ date }})
{% endmacro %}
{% macro last_day(date, datepart) %}
  computed('last_day', {{ date }}, '{{ datepart }}')
{% endmacro %}
{% macro date(year, month, day) %}
  computed('date', {{ year }}, {{ month }}, {{ day }})
{% endmacro %}
{% macro current_timestamp() %}computed('current_timestamp'){% endmacro %}
{% macro current_timestamp_backcompat() %}computed('current_timestamp_backcompat'){% endmacro %}
{% macro current_timestamp_in_utc() %}computed('current_timestamp_in_utc'){% endmacro %}
{% macro current_timestamp_in_utc_backcompat() %}
  computed('current_timestamp_in_utc_backcompat')
{% endmacro %}
{% macro now() %}computed('now'){% endmacro %}
{% macro today() %}computed('today'){% endmacro %}

{% macro cast_bool_to_text(field) %}computed('cast_bool_to_text', {{ field }}){% endmacro %}
{% macro hash(field) %}computed('hash', {{ field }}){% endmacro %}
{% macro length(expression) %}computed('length', {{ expression }}){% endmacro %}
{% macro any_value(expression) %}computed('any_value', {{ expression }}){% endmacro %}
{% macro bool_or(expression) %}computed('bool_or', {{ expression }}){% endmacro %}
{% macro max_bool(boolean_field) %}computed('max_bool', {{ boolean_field }}){% endmacro %}
{% macro string_agg(field_to_agg, delimiter="''") %}
  computed('string_agg', {{ field_to_agg }}, {{ delimiter }})
{% endmacro %}
{% macro split_part(string_text, delimiter_text, part_number) %}
  computed('split_part', {{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{% endmacro %}
{% macro right(string_text, length_expression) %}
  computed('right', {{ string_text }}, {{ length_expression }})
{% endmacro %}
{% macro position(substring_text, string_text) %}
  computed('position', {{ substring_text }}, {{ string_text }})
{% endmacro %}
{% macro replace(field, old_chars, new_chars) %}
  computed('replace', {{ field }}, {{ old_chars }}, {{ new_chars }})
{% endmacro %}
{% macro json_parse(string) %}computed('json_parse {{ [varargs, kwargs] | replace("'", "") }}', {{ string }}){% endmacro %}
{% macro json_extract(string) %}computed('json_extract {{ [varargs, kwargs] | replace("'", "") }}', {{ string }}){% endmacro %}
{% macro get_url_host(field) %}computed('get_url_host', {{ field }}){% endmacro %}
{% macro get_url_path(field) %}computed('get_url_path', {{ field }}){% endmacro %}
{% macro get_url_parameter(field, url_parameter) %}
  computed('get_url_parameter', {{ field }}, '{{ url_parameter }}')
{% endmacro %}
{% macro listagg(measure, delimiter_text="','", order_by_clause="", limit_num=none) %}
  computed('listagg {{ limit_num }}', array_agg({{ measure }} {{ order_by_clause or "" }}), {{ delimiter_text }})
{% endmacro %}
{% macro cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro string_literal(value) %}'{{ value | replace("'", "") }}'{% endmacro %}
{% macro escape_single_quotes(expression) %}{{ expression | replace("'", "") }}{% endmacro %}

{% macro intersect() %}intersect distinct{% endmacro %}
{% macro except() %}except distinct{% endmacro %}
{% macro type_string() %}varchar{% endmacro %}
{% macro type_int() %}int{% endmacro %}
{% macro type_bigint() %}bigint{% endmacro %}
{% macro type_float() %}float{% endmacro %}
{% macro type_numeric() %}numeric(28, 6){% endmacro %}
{% macro type_boolean() %}boolean{% endmacro %}
{% macro type_timestamp() %}timestamp{% endmacro %}

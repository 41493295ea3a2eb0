{#
  Stand-ins for the macros of dbt and of common packages, which a repository does not hold.
  Each reads and gives the same columns as the real one. What it computes does not matter.
#}

{# Whole queries and lists of columns. #}

{% macro star(from, relation_alias=false, except=[], prefix="", suffix="") %}
  lakelint_columns((select * from {{ from }}), '{{ relation_alias or "" }}', '{{ prefix }}', '{{ suffix }}'
  {%- for column in except %}, '{{ column }}'{% endfor %})
{% endmacro %}

{% macro union_relations(
    relations, column_override=none, include=[], exclude=[],
    source_column_name="_dbt_source_relation", where=none
) %}
  {% for relation in relations %}
    (select
      {% if source_column_name %}'' as {{ source_column_name }},{% endif %}
      {% if include %}
        {% for column in include %}lakelint_unresolved as {{ column }}{{ "," if not loop.last }}{% endfor %}
      {% else %}
        {{ dbt_utils.star(relation, except=exclude + [source_column_name or ""]) }}
      {% endif %}
    from {{ relation }} {% if where %}where {{ where }}{% endif %})
    {{ "union all by name" if not loop.last }}
  {% endfor %}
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
    computed({{ column }}, {{ then_value }}, {{ else_value }})
    {% if alias and quote_identifiers and not (prefix ~ value ~ suffix).isidentifier() %}
      as "{{ prefix ~ value ~ suffix }}"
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
    '' as {{ field_name }}, lakelint_unresolved as {{ value_name }}
  from {{ relation }}
{% endmacro %}

{% macro date_spine(datepart, start_date, end_date) %}
  select computed({{ start_date }}, {{ end_date }}) as date_{{ datepart }}
{% endmacro %}

{% macro generate_series(upper_bound) %}select 1 as generated_number{% endmacro %}

{% macro group_by(n) %}group by {{ range(1, n + 1) | join(", ") }}{% endmacro %}

{% macro fill_staging_columns(source_columns, staging_columns) %}
  {% for column in staging_columns %}
    lakelint_unresolved as {{ column.alias or column.name }}{{ "," if not loop.last }}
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
  {{ return(run_query("select " ~ column ~ " from " ~ table ~ (" where " ~ where if where))) }}
{% endmacro %}

{% macro get_single_value(query, default=none) %}{{ return(run_query(query)) }}{% endmacro %}

{% macro get_filtered_columns_in_relation(from, except=[]) %}
  {{ return(adapter.get_columns_in_relation(from)) }}
{% endmacro %}

{# Expressions. #}

{% macro generate_surrogate_key(field_list) %}computed({{ field_list | join(", ") }}){% endmacro %}
{% macro surrogate_key(field_list) %}
  computed({{ (([field_list] if field_list is string else field_list) + varargs | list) | join(", ") }})
{% endmacro %}
{% macro safe_add(field_list) %}{{ dbt_utils.surrogate_key(field_list, *varargs) }}{% endmacro %}
{% macro safe_subtract(field_list) %}computed({{ field_list | join(", ") }}){% endmacro %}
{% macro concat(fields) %}computed({{ fields | join(", ") }}){% endmacro %}
{% macro array_construct(inputs=[]) %}computed({{ inputs | join(", ") }}){% endmacro %}
{% macro safe_divide(numerator, denominator) %}computed({{ numerator }}, {{ denominator }}){% endmacro %}
{% macro haversine_distance(lat1, lon1, lat2, lon2) %}
  computed({{ lat1 }}, {{ lon1 }}, {{ lat2 }}, {{ lon2 }})
{% endmacro %}
{% macro width_bucket(expr, min_value, max_value) %}
  computed({{ expr }}, {{ min_value }}, {{ max_value }})
{% endmacro %}

{% macro dateadd(datepart, interval, from_date_or_timestamp) %}
  computed({{ interval }}, {{ from_date_or_timestamp }})
{% endmacro %}
{% macro timestamp_add(datepart, interval, from_timestamp) %}
  computed({{ interval }}, {{ from_timestamp }})
{% endmacro %}
{% macro datediff(first_date, second_date) %}computed({{ first_date }}, {{ second_date }}){% endmacro %}
{% macro timestamp_diff(first_date, second_date) %}computed({{ first_date }}, {{ second_date }}){% endmacro %}
{% macro date_trunc(datepart, date) %}computed({{ date }}){% endmacro %}
{% macro date_part(datepart, date) %}computed({{ date }}){% endmacro %}
{% macro last_day(date) %}computed({{ date }}){% endmacro %}
{% macro current_timestamp() %}computed(){% endmacro %}
{% macro current_timestamp_backcompat() %}computed(){% endmacro %}
{% macro current_timestamp_in_utc() %}computed(){% endmacro %}
{% macro now() %}computed(){% endmacro %}
{% macro today() %}computed(){% endmacro %}

{% macro cast(field, type) %}computed({{ field }}){% endmacro %}
{% macro safe_cast(field, type) %}computed({{ field }}){% endmacro %}
{% macro cast_bool_to_text(field) %}computed({{ field }}){% endmacro %}
{% macro hash(field) %}computed({{ field }}){% endmacro %}
{% macro length(expression) %}computed({{ expression }}){% endmacro %}
{% macro any_value(expression) %}computed({{ expression }}){% endmacro %}
{% macro bool_or(expression) %}computed({{ expression }}){% endmacro %}
{% macro max_bool(boolean_field) %}computed({{ boolean_field }}){% endmacro %}
{% macro string_agg(field_to_agg) %}array_agg({{ field_to_agg }}){% endmacro %}
{% macro listagg(measure, delimiter_text="','", order_by_clause="") %}
  array_agg({{ measure }} {{ order_by_clause or "" }})
{% endmacro %}
{% macro split_part(string_text) %}computed({{ string_text }}){% endmacro %}
{% macro right(string_text, length_expression) %}computed({{ string_text }}, {{ length_expression }}){% endmacro %}
{% macro position(substring_text, string_text) %}computed({{ substring_text }}, {{ string_text }}){% endmacro %}
{% macro replace(field, old_chars, new_chars) %}computed({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}
{% macro json_parse(string) %}computed({{ string }}){% endmacro %}
{% macro json_extract(string) %}computed({{ string }}){% endmacro %}
{% macro get_url_host(field) %}computed({{ field }}){% endmacro %}
{% macro get_url_path(field) %}computed({{ field }}){% endmacro %}
{% macro get_url_parameter(field) %}computed({{ field }}){% endmacro %}
{% macro string_literal(value) %}''{% endmacro %}

{% macro intersect() %}intersect{% endmacro %}
{% macro except() %}except{% endmacro %}
{% macro type_string() %}varchar{% endmacro %}
{% macro type_int() %}int{% endmacro %}
{% macro type_bigint() %}bigint{% endmacro %}
{% macro type_float() %}float{% endmacro %}
{% macro type_numeric() %}numeric{% endmacro %}
{% macro type_boolean() %}boolean{% endmacro %}
{% macro type_timestamp() %}timestamp{% endmacro %}

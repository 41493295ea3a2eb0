{# dbt's own macros. Old versions of dbt_utils had most of them too. #}

{% macro generate_schema_name(custom_schema_name, node) %}
  {{- target.schema }}{{ "" if custom_schema_name is none else "_" ~ custom_schema_name | trim -}}
{% endmacro %}
{% macro generate_schema_name_for_env(custom_schema_name, node) %}
  {{ custom_schema_name if target.name == "prod" and custom_schema_name is not none else target.schema }}
{% endmacro %}
{% macro date_spine(datepart, start_date, end_date) %}
  {#- It ends as the real one does, so a join that follows the call adds its columns. #}
  select * from (select computed({{ start_date }}, {{ end_date }}) as date_{{ datepart }}) as filtered
{% endmacro %}
{% macro generate_series(upper_bound) %}select computed({{ upper_bound }}) as generated_number{% endmacro %}
{% macro concat(fields) %}computed('concat', {{ fields | join(", ") }}){% endmacro %}
{% macro array_construct(inputs=[], data_type="") %}
  computed('array_construct'{% for input in inputs %}, {{ input }}{% endfor %})
{% endmacro %}
{% macro array_append(array, new_element) %}
  computed('array_append', {{ array }}, {{ new_element }})
{% endmacro %}
{% macro array_concat(array_1, array_2) %}
  computed('array_concat', {{ array_1 }}, {{ array_2 }})
{% endmacro %}
{% macro equals(expr1, expr2) %}computed('equals', {{ expr1 }}, {{ expr2 }}){% endmacro %}
{% macro dateadd(datepart, interval, from_date_or_timestamp) %}
  computed('dateadd', '{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{% endmacro %}
{% macro datediff(first_date, second_date, datepart) %}
  computed('datediff', {{ first_date }}, {{ second_date }}, '{{ datepart }}')
{% endmacro %}
{% macro date_trunc(datepart, date) %}
  computed('date_trunc', '{{ datepart }}', {{ date }})
{% endmacro %}
{% macro last_day(date, datepart) %}
  computed('last_day', {{ date }}, '{{ datepart }}')
{% endmacro %}
{% macro date(year, month, day) %}
  computed('date', {{ year }}, {{ month }}, {{ day }})
{% endmacro %}
{% macro current_timestamp() %}computed('current_timestamp'){% endmacro %}
{% macro current_timestamp_backcompat() %}computed('current_timestamp_backcompat'){% endmacro %}
{% macro current_timestamp_in_utc_backcompat() %}
  computed('current_timestamp_in_utc_backcompat')
{% endmacro %}
{% macro cast_bool_to_text(field) %}computed('cast_bool_to_text', {{ field }}){% endmacro %}
{% macro hash(field) %}computed('hash', {{ field }}){% endmacro %}
{% macro length(expression) %}computed('length', {{ expression }}){% endmacro %}
{% macro any_value(expression) %}computed('any_value', {{ expression }}){% endmacro %}
{% macro bool_or(expression) %}computed('bool_or', {{ expression }}){% endmacro %}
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

{% macro fill_staging_columns(source_columns, staging_columns) %}
  {% for column in staging_columns %}
    {{ unknown }} as {{ column.alias or column.name }}{{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro source_relation() %}, '' as source_relation{% endmacro %}
{% macro apply_source_relation() %}, '' as source_relation{% endmacro %}
{% macro add_dbt_source_relation() %}
  {{ ", _dbt_source_relation" if var("union_schemas", none) or var("union_databases", none) }}
{% endmacro %}

{% macro fill_pass_through_columns(pass_through_variable) %}
  {% for field in var(pass_through_variable, []) %}
    , {% if field is mapping %}{{ field.transform_sql or field.alias or field.name }} as {{ field.alias or field.name }}
    {% else %}{{ field }}{% endif %}
  {% endfor %}
{% endmacro %}

{% macro persist_pass_through_columns(pass_through_variable, identifier=none, transform="") %}
  {% for field in var(pass_through_variable, []) %}
    {% set name = (field.alias or field.name) if field is mapping else field %}
    {% set column = (identifier ~ "." if identifier else "") ~ name %}
    , {{ transform ~ "(" ~ column ~ ") as " ~ name if transform else column }}
  {% endfor %}
{% endmacro %}

{% macro calculated_fields(variable) %}
  {% for field in var(variable, none) or [] %}, {{ field.transform_sql }} as {{ field.name }}{% endfor %}
{% endmacro %}

{% macro pivot_json_extract(string, list_of_properties) %}
  {% for each in list_of_properties %}
    {% set name = (each.alias or each.name | replace(".", "_")) if each is mapping else each %}
    {{ fivetran_utils.json_extract(string, each) }} as {{ name | replace(" ", "_") }}{{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro union_relations(
    relations, aliases=none, column_override=none, include=[], exclude=[], source_column_name=none
) %}
  {{ dbt_utils._union(relations, column_override, include, exclude, source_column_name or "_dbt_source_relation") }}
{% endmacro %}

{# Older releases read `default_variable`, and newer ones the source. Other schemas are not known. #}
{% macro union_data(
    table_identifier, database_variable, schema_variable, default_database, default_schema, default_variable,
    union_schema_variable="union_schemas", union_database_variable="union_databases"
) %}
  {% set renamed = {"linkedin_company_pages": "linkedin_pages", "instagram_business_pages": "instagram_business"} %}
  {% if var(union_schema_variable, none) or var(union_database_variable, none) %}
    {{ fivetran_utils._other_schemas(table_identifier) }}
  {% else %}
    select * from {{ var(default_variable, none) or source(renamed.get(default_schema, default_schema), table_identifier) }}
  {% endif %}
{% endmacro %}

{% macro union_connections(connection_dictionary, single_source_name, single_table_name, default_identifier=none) %}
  {% if var(connection_dictionary, []) %}{{ fivetran_utils._other_schemas(single_table_name) }}
  {% else %}select * from {{ source(single_source_name, single_table_name) }}{% endif %}
{% endmacro %}

{% macro _other_schemas(table) %}select *, '' as _dbt_source_relation from lakelint_unioned.{{ table }}{% endmacro %}

{% macro fivetran_date_spine(datepart, start_date, end_date) %}
  {{ dbt.date_spine(datepart, start_date, end_date) }}
{% endmacro %}

{% macro enabled_vars(vars) %}
  {% for name in vars if var(name, true) == false %}{{ return(false) }}{% endfor %}
  {{ return(true) }}
{% endmacro %}

{% macro enabled_vars_one_true(vars) %}
  {% for name in vars if var(name, false) == true %}{{ return(true) }}{% endfor %}
  {{ return(false) }}
{% endmacro %}

{# Expressions. #}

{% macro timestamp_add(datepart, interval, from_timestamp) %}
  computed('timestamp_add', '{{ datepart }}', {{ interval }}, {{ from_timestamp }})
{% endmacro %}
{% macro timestamp_diff(first_date, second_date, datepart) %}
  computed('timestamp_diff', {{ first_date }}, {{ second_date }}, '{{ datepart }}')
{% endmacro %}
{% macro max_bool(boolean_field) %}computed('max_bool', {{ boolean_field }}){% endmacro %}
{% macro string_agg(field_to_agg, delimiter="''") %}
  computed('string_agg', {{ field_to_agg }}, {{ delimiter }})
{% endmacro %}
{% macro json_parse(string) %}computed('json_parse {{ [varargs, kwargs] | replace("'", "") }}', {{ string }}){% endmacro %}
{% macro json_extract(string) %}computed('json_extract {{ [varargs, kwargs] | replace("'", "") }}', {{ string }}){% endmacro %}
{% macro array_agg(field_to_agg) %}computed('array_agg', {{ field_to_agg }}){% endmacro %}
{% macro ceiling(num) %}computed('ceiling', {{ num }}){% endmacro %}
{% macro try_cast(field, type) %}computed('try_cast {{ type }}', {{ field }}){% endmacro %}
{% macro first_value(first_value_field, partition_field, order_by_field, order="asc") %}
  computed('first_value {{ order }}', {{ first_value_field }}, {{ partition_field }}, {{ order_by_field }})
{% endmacro %}
{% macro extract_url_parameter(field, url_parameter) %}
  {{ dbt_utils.get_url_parameter(field, url_parameter) }}
{% endmacro %}

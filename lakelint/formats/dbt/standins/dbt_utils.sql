{# Whole queries and lists of columns. #}

{% macro star(
    from, relation_alias=false, except=[], prefix="", suffix="", quote_identifiers=true,
    unquote_aliases=false, rename={}
) %}
  {% do dbt_utils._is_ephemeral(from, "star") %}
  lakelint_columns((select * from {{ from }}), '{{ relation_alias or "" }}', '{{ prefix }}', '{{ suffix }}'
  {%- for column in except %}, '{{ column }}'{% endfor %}
  {%- for old in rename %}, ('rename', '{{ old }}', '{{ rename[old] }}'){% endfor %})
{% endmacro %}

{% macro union_relations(
    relations, column_override=none, include=[], exclude=[],
    source_column_name="_dbt_source_relation", where=none
) %}
  {% if include and exclude %}
    {% do exceptions.raise_compiler_error("`union_relations` takes `include` or `exclude`, not both") %}
  {% endif %}
  {% for relation in relations %}{% do dbt_utils._is_ephemeral(relation, "union_relations") %}{% endfor %}
  {{ dbt_utils._union(relations, column_override, include, exclude, source_column_name, where) }}
{% endmacro %}

{% macro _union(relations, column_override, include, exclude, source_column_name, where=none) %}
  {# Most engines let `where` read the null that fills a column which one table lacks. #}
  {% set filters_all = where and not (include or exclude) and relations | length > 1
    and adapter.type() not in ("postgres", "bigquery", "trino", "athena", "sqlserver", "fabric") %}
  {{ "select * from (" if filters_all }}
  {% for relation in relations %}
    (select
      {% if source_column_name %}'' as {{ source_column_name }},{% endif %}
      lakelint_columns((select * from {{ relation }}), '', '', ''
      {%- for column in (exclude or []) + [source_column_name or ""] %}, '{{ column }}'{% endfor %}
      {%- for column in include or [] %}, ('only', '{{ column }}'){% endfor %}
      {%- for column in column_override or {} %}, ('cast', '{{ column }}', cast(null as {{ column_override[column] }})){% endfor %})
    from {{ relation }} {% if where and not filters_all %}where {{ where }}{% endif %})
    {{ "outer union all by name" if not loop.last }}
  {% endfor %}
  {% if filters_all %}) as unioned where {{ where }}{% endif %}
{% endmacro %}

{% macro unpivot(
    relation=none, cast_to="varchar", exclude=[], remove=[], field_name="field_name", value_name="value",
    quote_identifiers=false
) %}
  {% do dbt_utils._is_ephemeral(relation, "unpivot") %}
  select {% for column in exclude or [] %}{{ adapter.quote(column) if quote_identifiers else column }}, {% endfor %}
    '' as {{ adapter.quote(field_name) if quote_identifiers else field_name }},
    {{ unknown }} as {{ adapter.quote(value_name) if quote_identifiers else value_name }}
  from {{ relation }}
{% endmacro %}

{% macro nullcheck_table(relation) %}
  select {{ dbt_utils.star(relation) }} from {{ relation }}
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

{% macro group_by(n) %}group by {{ range(1, n + 1) | join(", ") }}{% endmacro %}

{# Questions to the warehouse. #}

{% macro get_column_values(table, column, order_by=none, max_records=none, default=none, where=none) %}
  {% do dbt_utils._is_ephemeral(table, "get_column_values") %}
  {{ return(run_query("select " ~ column ~ " as value from " ~ table ~ (" where " ~ where if where)
    ~ (" order by " ~ order_by if order_by))) }}
{% endmacro %}

{% macro get_filtered_columns_in_relation(from, except=[]) %}
  {% do dbt_utils._is_ephemeral(from, "get_filtered_columns_in_relation") %}
  {{ return(adapter.get_columns_in_relation(from)) }}
{% endmacro %}

{% macro get_query_results_as_dict(query) %}{{ return(run_query(query)) }}{% endmacro %}
{% macro get_single_value(query, default=none) %}{{ return(run_query(query)) }}{% endmacro %}

{# Expressions. #}

{% macro generate_surrogate_key(field_list) %}
  computed('generate_surrogate_key', {{ field_list | join(", ") }})
{% endmacro %}
{% macro surrogate_key(field_list) %}
  {{ dbt_utils.generate_surrogate_key(([field_list] if field_list is string else field_list) + varargs | list) }}
{% endmacro %}
{% macro safe_add(field_list) %}computed('safe_add', {{ dbt_utils.surrogate_key(field_list, *varargs) }}){% endmacro %}
{% macro safe_subtract(field_list) %}
  computed('safe_subtract', {{ field_list | join(", ") }})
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
{% macro get_url_host(field) %}computed('get_url_host', {{ field }}){% endmacro %}
{% macro get_url_path(field) %}computed('get_url_path', {{ field }}){% endmacro %}
{% macro get_url_parameter(field, url_parameter) %}
  computed('get_url_parameter', {{ field }}, '{{ url_parameter }}')
{% endmacro %}
{% macro current_timestamp_in_utc() %}computed('current_timestamp_in_utc'){% endmacro %}
{% macro degrees_to_radians(degrees) %}computed('degrees_to_radians', {{ degrees }}){% endmacro %}

view: docks {
  sql_table_name: reporting.dock_usage ;;

  dimension: start_dock {
    primary_key: yes
  }
  measure: rides {
    type: sum
    sql: ${TABLE}.rides ;;
  }
  measure: distance {
    type: sum
    sql: ${TABLE}.kilometres ;;
  }
}

create table rides (
    id bigint primary key,
    start_dock text not null,
    metres integer,
    promo_code text
);

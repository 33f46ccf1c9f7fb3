CREATE TABLE item (code VARCHAR(20) PRIMARY KEY, llc INTEGER);
INSERT INTO item VALUES ('PUMP', 0), ('MOTOR', 1), ('BOLT', 1), ('SEAL', 0);
CREATE TABLE bom (id INTEGER PRIMARY KEY, parent VARCHAR(20), part VARCHAR(20));
INSERT INTO bom VALUES (1, 'PUMP', 'MOTOR'), (2, 'MOTOR', 'BOLT'), (3, 'PUMP', 'SEAL');
CREATE TABLE orders (id INTEGER PRIMARY KEY, item VARCHAR(20), quantity INTEGER, start_at DATE, end_at DATE, lot TEXT);
INSERT INTO orders VALUES
  (1, 'PUMP', 10, '2026-01-05', '2026-01-09', 'L1'),
  (2, 'ＰＵＭＰ', 10, '2026-01-05', '2026-01-09', 'L1'),
  (3, 'PUMP', -5, '2026-01-05', '2026-01-09', 'L1'),
  (4, 'PUMP', 5000, '2026-01-05', '2026-01-09', 'L1'),
  (5, 'PUMP', 10, '2026-01-05', '2025-01-09', 'L1'),
  (6, 'PUMP', -6, '2026-01-05', '2026-01-09', 'L1'),
  (7, 'PUMP', -7, '2026-01-05', '2026-01-09', 'L1'),
  (8, 'PUMP', 10, '2026-01-05', '2026-01-09', 'unknown'),
  (9, 'PUMP', -9, '2026-01-05', '2026-01-09', 'L1'),
  (10, 'PUMP', -10, '2026-01-05', '2026-01-09', 'L1'),
  (11, 'PUMP', 10, '2026-01-05', '2026-01-09', 'unknown');
CREATE TABLE counts (bin TEXT, counted INTEGER, remark TEXT);
INSERT INTO counts VALUES ('A', 4, NULL), ('B', -1, NULL), ('C', -2, NULL), ('D', -3, NULL), ('D', -3, NULL);
CREATE TABLE twins (code TEXT, size INTEGER);
INSERT INTO twins VALUES ('a', -1), ('a', 4), ('b', 2);
CREATE TABLE prices (id INTEGER PRIMARY KEY, price INTEGER);
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 40)
INSERT INTO prices SELECT id, CASE id WHEN 40 THEN 900 ELSE 100 + id % 7 END FROM n;

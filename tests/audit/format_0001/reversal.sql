-- The reversal of changes for the ERP. erpclean has not run it.
-- Each statement names the values that it replaces, so a row that has changed since is left alone.
-- Changes with no SQL because their row has no key of its own: 3. They are in the csv and xlsx lists.
BEGIN;
-- 7fe643017197866b (edit the record)
UPDATE "orders" SET "lot" = 'unknown' WHERE "id" = 11 AND "lot" = 'L2' COLLATE BINARY;
-- c90d34111c24ef22 (edit the record)
UPDATE "orders" SET "quantity" = -9 WHERE "id" = 9 AND "quantity" = 9;
-- 93d64ae5f771f98c (edit the record)
UPDATE "orders" SET "lot" = 'unknown' WHERE "id" = 8 AND "lot" = 'L3' COLLATE BINARY;
-- 705b5ba1e7ef772b (edit the record)
UPDATE "orders" SET "quantity" = -7 WHERE "id" = 7 AND "quantity" = 7;
-- 106f4ae23e8df924 (edit the record)
UPDATE "orders" SET "end_at" = '2025-01-09' WHERE "id" = 5 AND "end_at" = '2026-01-09' COLLATE BINARY;
-- a6b4a8efdefe0ed4 (edit the record)
UPDATE "orders" SET "quantity" = -5 WHERE "id" = 3 AND "quantity" = 5;
-- a01d49d4804f62fe (edit the record)
UPDATE "orders" SET "item" = 'ＰＵＭＰ' WHERE "id" = 2 AND "item" = 'PUMP' COLLATE BINARY;
-- c9b8e465ccd5c29d (rerun the calculation in the ERP)
UPDATE "item" SET "llc" = 0 WHERE "code" = 'SEAL' COLLATE BINARY AND "llc" = 1;
COMMIT;

-- An audit log of format 0001, as commit 0b2fb13 wrote it for source.sql and config.yaml.
BEGIN TRANSACTION;
CREATE TABLE clean_bom (
	id INTEGER NOT NULL,
	parent VARCHAR(20),
	part VARCHAR(20),
	_quality VARCHAR(7),
	PRIMARY KEY (id)
);
INSERT INTO "clean_bom" VALUES(1,'PUMP','MOTOR','ok');
INSERT INTO "clean_bom" VALUES(2,'MOTOR','BOLT','ok');
INSERT INTO "clean_bom" VALUES(3,'PUMP','SEAL','ok');
CREATE TABLE clean_counts (
	bin TEXT,
	counted INTEGER,
	remark TEXT,
	_quality VARCHAR(7)
);
INSERT INTO "clean_counts" VALUES('A',4,NULL,'ok');
INSERT INTO "clean_counts" VALUES('B',1,NULL,'fixed');
INSERT INTO "clean_counts" VALUES('C',-2,NULL,'ok');
INSERT INTO "clean_counts" VALUES('D',-3,NULL,'invalid');
INSERT INTO "clean_counts" VALUES('D',3,NULL,'fixed');
CREATE TABLE clean_item (
	code VARCHAR(20) NOT NULL,
	llc INTEGER,
	_quality VARCHAR(7),
	PRIMARY KEY (code)
);
INSERT INTO "clean_item" VALUES('PUMP',0,'ok');
INSERT INTO "clean_item" VALUES('MOTOR',1,'ok');
INSERT INTO "clean_item" VALUES('BOLT',1,'invalid');
INSERT INTO "clean_item" VALUES('SEAL',1,'fixed');
CREATE TABLE clean_orders (
	id INTEGER NOT NULL,
	item VARCHAR(20),
	quantity INTEGER,
	start_at DATE,
	end_at DATE,
	lot TEXT,
	_quality VARCHAR(7),
	PRIMARY KEY (id)
);
INSERT INTO "clean_orders" VALUES(1,'PUMP',10,'2026-01-05','2026-01-09','L1','ok');
INSERT INTO "clean_orders" VALUES(2,'PUMP',10,'2026-01-05','2026-01-09','L1','fixed');
INSERT INTO "clean_orders" VALUES(3,'PUMP',5,'2026-01-05','2026-01-09','L1','fixed');
INSERT INTO "clean_orders" VALUES(4,'PUMP',5000,'2026-01-05','2026-01-09','L1','ok');
INSERT INTO "clean_orders" VALUES(5,'PUMP',10,'2026-01-05','2026-01-09','L1','fixed');
INSERT INTO "clean_orders" VALUES(6,'PUMP',-6,'2026-01-05','2026-01-09','L1','invalid');
INSERT INTO "clean_orders" VALUES(7,'PUMP',7,'2026-01-05','2026-01-09','L1','fixed');
INSERT INTO "clean_orders" VALUES(8,'PUMP',10,'2026-01-05','2026-01-09','L3','fixed');
INSERT INTO "clean_orders" VALUES(9,'PUMP',9,'2026-01-05','2026-01-09','L1','fixed');
INSERT INTO "clean_orders" VALUES(10,'PUMP',-10,'2026-01-05','2026-01-09','L1','invalid');
INSERT INTO "clean_orders" VALUES(11,'PUMP',10,'2026-01-05','2026-01-09','L3','fixed');
CREATE TABLE clean_prices (
	id INTEGER NOT NULL,
	price INTEGER,
	_quality VARCHAR(7),
	PRIMARY KEY (id)
);
INSERT INTO "clean_prices" VALUES(1,101,'ok');
INSERT INTO "clean_prices" VALUES(2,102,'ok');
INSERT INTO "clean_prices" VALUES(3,103,'ok');
INSERT INTO "clean_prices" VALUES(4,104,'ok');
INSERT INTO "clean_prices" VALUES(5,105,'ok');
INSERT INTO "clean_prices" VALUES(6,106,'ok');
INSERT INTO "clean_prices" VALUES(7,100,'ok');
INSERT INTO "clean_prices" VALUES(8,101,'ok');
INSERT INTO "clean_prices" VALUES(9,102,'ok');
INSERT INTO "clean_prices" VALUES(10,103,'ok');
INSERT INTO "clean_prices" VALUES(11,104,'ok');
INSERT INTO "clean_prices" VALUES(12,105,'ok');
INSERT INTO "clean_prices" VALUES(13,106,'ok');
INSERT INTO "clean_prices" VALUES(14,100,'ok');
INSERT INTO "clean_prices" VALUES(15,101,'ok');
INSERT INTO "clean_prices" VALUES(16,102,'ok');
INSERT INTO "clean_prices" VALUES(17,103,'ok');
INSERT INTO "clean_prices" VALUES(18,104,'ok');
INSERT INTO "clean_prices" VALUES(19,105,'ok');
INSERT INTO "clean_prices" VALUES(20,106,'ok');
INSERT INTO "clean_prices" VALUES(21,100,'ok');
INSERT INTO "clean_prices" VALUES(22,101,'ok');
INSERT INTO "clean_prices" VALUES(23,102,'ok');
INSERT INTO "clean_prices" VALUES(24,103,'ok');
INSERT INTO "clean_prices" VALUES(25,104,'ok');
INSERT INTO "clean_prices" VALUES(26,105,'ok');
INSERT INTO "clean_prices" VALUES(27,106,'ok');
INSERT INTO "clean_prices" VALUES(28,100,'ok');
INSERT INTO "clean_prices" VALUES(29,101,'ok');
INSERT INTO "clean_prices" VALUES(30,102,'ok');
INSERT INTO "clean_prices" VALUES(31,103,'ok');
INSERT INTO "clean_prices" VALUES(32,104,'ok');
INSERT INTO "clean_prices" VALUES(33,105,'ok');
INSERT INTO "clean_prices" VALUES(34,106,'ok');
INSERT INTO "clean_prices" VALUES(35,100,'ok');
INSERT INTO "clean_prices" VALUES(36,101,'ok');
INSERT INTO "clean_prices" VALUES(37,102,'ok');
INSERT INTO "clean_prices" VALUES(38,103,'ok');
INSERT INTO "clean_prices" VALUES(39,104,'ok');
INSERT INTO "clean_prices" VALUES(40,900,'ok');
CREATE TABLE clean_twins (
	code TEXT,
	size INTEGER,
	_quality VARCHAR(7)
);
INSERT INTO "clean_twins" VALUES('a',1,'invalid');
INSERT INTO "clean_twins" VALUES('a',4,'invalid');
INSERT INTO "clean_twins" VALUES('b',2,'ok');
CREATE TABLE erpclean_change (
	finding_id VARCHAR(16) NOT NULL, 
	since_run INTEGER NOT NULL, 
	until_run INTEGER, 
	table_name VARCHAR(255) NOT NULL, 
	column_name VARCHAR(1000) NOT NULL, 
	row_key TEXT NOT NULL, 
	sheet_row BIGINT, 
	old_value TEXT, 
	new_value TEXT, 
	reason VARCHAR(16) NOT NULL, 
	stored_values TEXT NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	PRIMARY KEY (finding_id, since_run)
);
INSERT INTO "erpclean_change" VALUES('9353386390799157',1,2,'item','llc','{"code": "BOLT"}',NULL,'1','2','derived','{"old": 1, "new": 2, "key": {"code": "BOLT"}}','09872ce3c6549812');
INSERT INTO "erpclean_change" VALUES('c9b8e465ccd5c29d',1,NULL,'item','llc','{"code": "SEAL"}',NULL,'0','1','derived','{"old": 0, "new": 1, "key": {"code": "SEAL"}}','c0922591cba89b3a');
INSERT INTO "erpclean_change" VALUES('69c49242d3fd22bf',2,NULL,'counts','counted','{"_row": "3"}',3,'-1','1','corrected','{"old": -1, "new": 1, "key": {}}','f84ebd1016f636f4');
INSERT INTO "erpclean_change" VALUES('5eadd2f5bb4f0071',2,NULL,'counts','counted','{"_row": "6"}',6,'-3','3','corrected','{"old": -3, "new": 3, "key": {}}','8522ceb661c749ba');
INSERT INTO "erpclean_change" VALUES('106f4ae23e8df924',2,NULL,'orders','end_at','{"id": "5"}',NULL,'2025-01-09','2026-01-09','corrected','{"old": "2025-01-09", "new": "2026-01-09", "key": {"id": 5}}','5a67738a042e9349');
INSERT INTO "erpclean_change" VALUES('a01d49d4804f62fe',2,NULL,'orders','item','{"id": "2"}',NULL,'ＰＵＭＰ','PUMP','approved','{"old": "ＰＵＭＰ", "new": "PUMP", "key": {"id": 2}}','039f65e35e669664');
INSERT INTO "erpclean_change" VALUES('93d64ae5f771f98c',2,NULL,'orders','lot','{"id": "8"}',NULL,'unknown','L3','corrected','{"old": "unknown", "new": "L3", "key": {"id": 8}}','db3e52936e4f29e3');
INSERT INTO "erpclean_change" VALUES('a6b4a8efdefe0ed4',2,NULL,'orders','quantity','{"id": "3"}',NULL,'-5','5','corrected','{"old": -5, "new": 5, "key": {"id": 3}}','f6c80d43926f0f1a');
INSERT INTO "erpclean_change" VALUES('92f62f0319636b66',2,3,'orders','quantity','{"id": "7"}',NULL,'-7','7000','corrected','{"old": -7, "new": 7000, "key": {"id": 7}}','3d212282c85723ed');
INSERT INTO "erpclean_change" VALUES('c90d34111c24ef22',2,NULL,'orders','quantity','{"id": "9"}',NULL,'-9','9','corrected','{"old": -9, "new": 9, "key": {"id": 9}}','235903d5ef9e3b56');
INSERT INTO "erpclean_change" VALUES('95e160cfb7cee1cd',2,NULL,'twins','size','{"code": "a"}',2,'-1','1','corrected','{"old": -1, "new": 1, "key": {"code": "a"}}','1008439072fbca7d');
INSERT INTO "erpclean_change" VALUES('f5cedc5cb03441a1',3,NULL,'orders','lot','{"id": "11"}',NULL,'unknown','L3','corrected','{"old": "unknown", "new": "L3", "key": {"id": 11}}','4fafbdc02fcf9d8f');
INSERT INTO "erpclean_change" VALUES('705b5ba1e7ef772b',3,NULL,'orders','quantity','{"id": "7"}',NULL,'-7','7','corrected','{"old": -7, "new": 7, "key": {"id": 7}}','3298d9ac518b25e3');
CREATE TABLE erpclean_decision (
	id INTEGER NOT NULL, 
	finding_id VARCHAR(16) NOT NULL, 
	action VARCHAR(16) NOT NULL, 
	value TEXT, 
	column_name VARCHAR(1000), 
	old_value TEXT, 
	basis VARCHAR(16) NOT NULL, 
	run_id INTEGER NOT NULL, 
	decided_by VARCHAR(255) NOT NULL, 
	decided_at DATETIME NOT NULL, 
	reason TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "erpclean_decision" VALUES(1,'a01d49d4804f62fe','approve','PUMP',NULL,NULL,'4ea7adea4b82713b',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(2,'a6b4a8efdefe0ed4','correct','5',NULL,NULL,'6fad12bf03cbd1cd',1,'王芳','2027-01-08 20:14:14.000000','见原单');
INSERT INTO "erpclean_decision" VALUES(3,'f71c744fbc881c30','accept',NULL,NULL,NULL,'28619dcd4a2fe8e0',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(4,'106f4ae23e8df924','correct','2026-01-09','end_at','"2025-01-09"','2dd73e6fce262ea1',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(5,'9353386390799157','reject',NULL,NULL,NULL,'28255e9c5b3619c6',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(6,'e5183def712996d3','correct','6',NULL,NULL,'4acaaeb6070e6b07',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(7,'e5183def712996d3','correct','60',NULL,NULL,'4acaaeb6070e6b07',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(8,'e5183def712996d3','undo',NULL,NULL,NULL,'4acaaeb6070e6b07',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(9,'92f62f0319636b66','correct','7000',NULL,NULL,'3bd437aba66fd422',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(10,'a6bd44dfe93dad3f','correct','L2',NULL,NULL,'d95f4850474202d1',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(11,'93d64ae5f771f98c','correct','L3',NULL,NULL,'e930b1260646233a',1,'Wang','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(12,'c90d34111c24ef22','correct','90',NULL,NULL,'8771eb2151a839ee',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(13,'c90d34111c24ef22','correct','9',NULL,NULL,'8771eb2151a839ee',1,'Wang','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(14,'69c49242d3fd22bf','correct','1',NULL,NULL,'3b866d261f5f4725',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(15,'8835221fe98937c6','accept',NULL,NULL,NULL,'30e49e308fb60b79',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(16,'5eadd2f5bb4f0071','correct','3',NULL,NULL,'1fcd07bdb47a8576',1,'Li','2027-01-08 20:14:14.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(17,'95e160cfb7cee1cd','correct','1',NULL,NULL,'3b866d261f5f4725',1,'Li','2027-01-08 20:14:15.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(18,'a7bc78c631f84ae8','accept',NULL,NULL,NULL,'7641cbd5518dc4a7',1,'Li','2027-01-08 20:14:15.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(19,'705b5ba1e7ef772b','correct','7',NULL,NULL,'f6241b832a182362',2,'Li','2027-01-08 20:14:15.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(20,'7fe643017197866b','correct','L2',NULL,NULL,'d95f4850474202d1',2,'Li','2027-01-08 20:14:15.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(21,'f5cedc5cb03441a1','correct','L3',NULL,NULL,'e930b1260646233a',2,'Wang','2027-01-08 20:14:15.000000',NULL);
INSERT INTO "erpclean_decision" VALUES(22,'3e6e3690455218ba','correct','',NULL,NULL,'8c6343c4067d8c45',3,'Li','2027-01-08 20:14:16.000000',NULL);
CREATE TABLE erpclean_finding (
	id VARCHAR(16) NOT NULL, 
	since_run INTEGER NOT NULL, 
	until_run INTEGER, 
	first_run INTEGER NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	table_name VARCHAR(255) NOT NULL, 
	column_name VARCHAR(1000), 
	row_key TEXT NOT NULL, 
	sheet_row BIGINT, 
	rule VARCHAR(255) NOT NULL, 
	variant TEXT, 
	kind VARCHAR(16) NOT NULL, 
	severity VARCHAR(16) NOT NULL, 
	value TEXT, 
	proposed TEXT, 
	repair VARCHAR(16) NOT NULL, 
	confidence DOUBLE NOT NULL, 
	applied SMALLINT NOT NULL, 
	settled SMALLINT NOT NULL, 
	cause VARCHAR(16) NOT NULL, 
	priority DOUBLE NOT NULL, 
	message_en TEXT NOT NULL, 
	message_zh TEXT NOT NULL, 
	evidence TEXT, 
	decision VARCHAR(16), 
	suggestion TEXT, 
	row_values TEXT, 
	basis VARCHAR(16) NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	detail VARCHAR(16) NOT NULL, 
	PRIMARY KEY (id, since_run)
);
INSERT INTO "erpclean_finding" VALUES('c9b8e465ccd5c29d',1,NULL,1,'new','item','llc','{"code": "SEAL"}',NULL,'item-low-level-code-stale','','rule','error','0','1','derived',1.0,1,1,'36ce0aa0dffa4ad6',3.9901664957007923,'llc of SEAL is 0, but should be 1, its deepest level: PUMP → SEAL.','SEAL 的 llc 为 0，应为其最深层次 1：PUMP → SEAL。','{"path":["PUMP","SEAL"],"first_level":0}',NULL,'1','{"code": "SEAL", "llc": 0}','8099b5b602f18097','008f5d96128e4079','ed8cf131460f4b08');
INSERT INTO "erpclean_finding" VALUES('9353386390799157',1,2,1,'new','item','llc','{"code": "BOLT"}',NULL,'item-low-level-code-stale','','rule','error','1','2','derived',1.0,1,1,'90f35043f513deca',3.9901664957007923,'llc of BOLT is 1, but should be 2, its deepest level: PUMP → MOTOR → BOLT.','BOLT 的 llc 为 1，应为其最深层次 2：PUMP → MOTOR → BOLT。','{"path":["PUMP","MOTOR","BOLT"],"first_level":0}',NULL,'2','{"code": "BOLT", "llc": 1}','28255e9c5b3619c6','67a27c740ef897be','f936970c8166216d');
INSERT INTO "erpclean_finding" VALUES('a6b4a8efdefe0ed4',1,2,1,'new','orders','quantity','{"id": "3"}',NULL,'value-out-of-range','','rule','error','-5',NULL,'none',1.0,0,0,'a6b4a8efdefe0ed4',3.0,'quantity is -5, below the minimum of 1.','quantity 为 -5，低于下限 1。',NULL,NULL,NULL,'{"id": 3, "item": "PUMP", "quantity": -5, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','6fad12bf03cbd1cd','067be7a4f8076943','d59b74472c6a8494');
INSERT INTO "erpclean_finding" VALUES('e5183def712996d3',1,NULL,1,'new','orders','quantity','{"id": "6"}',NULL,'value-out-of-range','','rule','error','-6',NULL,'none',1.0,0,0,'e5183def712996d3',3.0,'quantity is -6, below the minimum of 1.','quantity 为 -6，低于下限 1。',NULL,NULL,NULL,'{"id": 6, "item": "PUMP", "quantity": -6, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','4acaaeb6070e6b07','00d3fe05384d0a38','af337dd3c54343bb');
INSERT INTO "erpclean_finding" VALUES('92f62f0319636b66',1,2,1,'new','orders','quantity','{"id": "7"}',NULL,'value-out-of-range','','rule','error','-7',NULL,'none',1.0,0,0,'92f62f0319636b66',3.0,'quantity is -7, below the minimum of 1.','quantity 为 -7，低于下限 1。',NULL,NULL,NULL,'{"id": 7, "item": "PUMP", "quantity": -7, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','3bd437aba66fd422','5bef345b2f931f61','2624089149ab6808');
INSERT INTO "erpclean_finding" VALUES('c90d34111c24ef22',1,2,1,'new','orders','quantity','{"id": "9"}',NULL,'value-out-of-range','','rule','error','-9',NULL,'none',1.0,0,0,'c90d34111c24ef22',3.0,'quantity is -9, below the minimum of 1.','quantity 为 -9，低于下限 1。',NULL,NULL,NULL,'{"id": 9, "item": "PUMP", "quantity": -9, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','8771eb2151a839ee','2f010bc0e7dbf59b','99da1f473b8e2ff5');
INSERT INTO "erpclean_finding" VALUES('3e6e3690455218ba',1,NULL,1,'new','orders','quantity','{"id": "10"}',NULL,'value-out-of-range','','rule','error','-10',NULL,'none',1.0,0,0,'3e6e3690455218ba',3.0,'quantity is -10, below the minimum of 1.','quantity 为 -10，低于下限 1。',NULL,NULL,NULL,'{"id": 10, "item": "PUMP", "quantity": -10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','8c6343c4067d8c45','7ba8c459dd0d6114','71fd6c6847e22d00');
INSERT INTO "erpclean_finding" VALUES('f71c744fbc881c30',1,2,1,'new','orders','quantity','{"id": "4"}',NULL,'value-out-of-range','','rule','error','5000',NULL,'none',1.0,0,0,'f71c744fbc881c30',3.0,'quantity is 5000, above the maximum of 1000.','quantity 为 5000，高于上限 1000。',NULL,NULL,NULL,'{"id": 4, "item": "PUMP", "quantity": 5000, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','28619dcd4a2fe8e0','2bb7de24b4d1976c','8a28ad793a2b1481');
INSERT INTO "erpclean_finding" VALUES('a6bd44dfe93dad3f',1,2,1,'new','orders','lot','{"id": "8"}',NULL,'value-out-of-range','','rule','error','unknown',NULL,'none',1.0,0,0,'a6bd44dfe93dad3f',3.0,'lot is "unknown", which does not fit the pattern L\d.','lot 为“unknown”，不符合格式 L\d。',NULL,NULL,NULL,'{"id": 8, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','d95f4850474202d1','2445c5e49172354a','3f1a4b2faed677d2');
INSERT INTO "erpclean_finding" VALUES('7fe643017197866b',1,3,1,'new','orders','lot','{"id": "11"}',NULL,'value-out-of-range','','rule','error','unknown',NULL,'none',1.0,0,0,'7fe643017197866b',3.0,'lot is "unknown", which does not fit the pattern L\d.','lot 为“unknown”，不符合格式 L\d。',NULL,NULL,NULL,'{"id": 11, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','d95f4850474202d1','2445c5e49172354a','56d9c14d6f6429f1');
INSERT INTO "erpclean_finding" VALUES('a01d49d4804f62fe',1,2,1,'new','orders','item','{"id": "2"}',NULL,'code-malformed','','rule','warning','ＰＵＭＰ','PUMP','suggested',0.8,0,0,'2c51bf1c0d546c42',1.0,'item is "ＰＵＭＰ", which item has only as "PUMP".','item 为“ＰＵＭＰ”，但 item 中的写法是“PUMP”。',NULL,NULL,'PUMP','{"id": 2, "item": "ＰＵＭＰ", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','4ea7adea4b82713b','c67a44a5b57eea94','a7484a851d395520');
INSERT INTO "erpclean_finding" VALUES('106f4ae23e8df924',1,2,1,'new','orders',NULL,'{"id": "5"}',NULL,'check-failed','start_at <= end_at','rule','error',NULL,NULL,'none',1.0,0,0,'106f4ae23e8df924',3.0,'The row breaks the check start_at <= end_at: start_at = 2026-01-05, end_at = 2025-01-09.','该行不满足条件 start_at <= end_at：start_at = 2026-01-05, end_at = 2025-01-09。','{"inputs": ["start_at", "end_at"]}',NULL,NULL,'{"id": 5, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2025-01-09", "lot": "L1"}','2dd73e6fce262ea1','15f9eef47a002666','1479ec34dd7c58c9');
INSERT INTO "erpclean_finding" VALUES('93d64ae5f771f98c',1,2,1,'new','orders','lot','{"id": "8"}',NULL,'check-failed','length(lot) < 5','rule','error','unknown',NULL,'none',1.0,0,0,'93d64ae5f771f98c',3.0,'The row breaks the check length(lot) < 5: lot = unknown.','该行不满足条件 length(lot) < 5：lot = unknown。','{"inputs": ["lot"]}',NULL,NULL,'{"id": 8, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','e930b1260646233a','a3412c5cf5506dda','26fe75b6207c0a59');
INSERT INTO "erpclean_finding" VALUES('f5cedc5cb03441a1',1,3,1,'new','orders','lot','{"id": "11"}',NULL,'check-failed','length(lot) < 5','rule','error','unknown',NULL,'none',1.0,0,0,'f5cedc5cb03441a1',3.0,'The row breaks the check length(lot) < 5: lot = unknown.','该行不满足条件 length(lot) < 5：lot = unknown。','{"inputs": ["lot"]}',NULL,NULL,'{"id": 11, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','e930b1260646233a','a3412c5cf5506dda','ae5a8d8f7520f67b');
INSERT INTO "erpclean_finding" VALUES('69c49242d3fd22bf',1,2,1,'new','counts','counted','{"_row": "3"}',3,'value-out-of-range','','rule','error','-1',NULL,'none',1.0,0,0,'69c49242d3fd22bf',3.0,'counted is -1, below the minimum of 0.','counted 为 -1，低于下限 0。',NULL,NULL,NULL,'{"bin": "B", "counted": -1, "remark": null}','3b866d261f5f4725','29ec5e37f0eda967','54df75478bad2b80');
INSERT INTO "erpclean_finding" VALUES('8835221fe98937c6',1,2,1,'new','counts','counted','{"_row": "4"}',4,'value-out-of-range','','rule','error','-2',NULL,'none',1.0,0,0,'8835221fe98937c6',3.0,'counted is -2, below the minimum of 0.','counted 为 -2，低于下限 0。',NULL,NULL,NULL,'{"bin": "C", "counted": -2, "remark": null}','30e49e308fb60b79','13d0325e808d09ad','0d05cc946ffae238');
INSERT INTO "erpclean_finding" VALUES('c3a7e561b998f8f2',1,NULL,1,'new','counts','counted','{"_row": "5"}',5,'value-out-of-range','','rule','error','-3',NULL,'none',1.0,0,0,'c3a7e561b998f8f2',3.0,'counted is -3, below the minimum of 0.','counted 为 -3，低于下限 0。',NULL,NULL,NULL,'{"bin": "D", "counted": -3, "remark": null}','1fcd07bdb47a8576','62cfc11f66b5dcfd','3f3ec582f83c0f1b');
INSERT INTO "erpclean_finding" VALUES('5eadd2f5bb4f0071',1,2,1,'new','counts','counted','{"_row": "6"}',6,'value-out-of-range','','rule','error','-3',NULL,'none',1.0,0,0,'5eadd2f5bb4f0071',3.0,'counted is -3, below the minimum of 0.','counted 为 -3，低于下限 0。',NULL,NULL,NULL,'{"bin": "D", "counted": -3, "remark": null}','1fcd07bdb47a8576','62cfc11f66b5dcfd','1c6c9a30560929d3');
INSERT INTO "erpclean_finding" VALUES('95e160cfb7cee1cd',1,2,1,'new','twins','size','{"code": "a"}',2,'value-out-of-range','','rule','error','-1',NULL,'none',1.0,0,0,'95e160cfb7cee1cd',3.0,'size is -1, below the minimum of 0.','size 为 -1，低于下限 0。',NULL,NULL,NULL,'{"code": "a", "size": -1}','3b866d261f5f4725','29ec5e37f0eda967','26892efae5615b6f');
INSERT INTO "erpclean_finding" VALUES('ed17b760645466e7',1,NULL,1,'new','twins','code','{"code": "a"}',2,'key-duplicate','code','rule','error','a',NULL,'none',1.0,0,0,'1534bbb90b37ac69',3.0,'2 rows have code "a", which should be unique.','有 2 行的 code 同为“a”，但它应当唯一。',NULL,NULL,NULL,'{"code": "a", "size": -1}','44dea38fe9a62750','8004c0cfa47f8101','33366650c95a34c4');
INSERT INTO "erpclean_finding" VALUES('82285d12d25975a2',1,NULL,1,'new','twins','code','{"code": "a"}',3,'key-duplicate','code','rule','error','a',NULL,'none',1.0,0,0,'1534bbb90b37ac69',3.0,'2 rows have code "a", which should be unique.','有 2 行的 code 同为“a”，但它应当唯一。',NULL,NULL,NULL,'{"code": "a", "size": 4}','44dea38fe9a62750','8004c0cfa47f8101','7cfe18fe0815ab7a');
INSERT INTO "erpclean_finding" VALUES('a7bc78c631f84ae8',1,2,1,'new','prices','price','{"id": "40"}',NULL,'outlier-sigma','','learned','warning','900',NULL,'none',0.88,0,0,'a7bc78c631f84ae8',0.0,'price is 900, but the 40 values have a mean of 122.9, and 3σ reaches only from -255.2 to 501.','price 为 900，但全部 40 个值的均值为 122.9，3σ 范围为 -255.2 至 501。','{"mean":122.9,"low":-255.2,"high":501.0,"peers":40,"group":null,"inputs":[]}',NULL,NULL,'{"id": 40, "price": 900}','7641cbd5518dc4a7','d060e7e33e171701','189ae8e29006ef3f');
INSERT INTO "erpclean_finding" VALUES('a01d49d4804f62fe',2,NULL,1,'approved','orders','item','{"id": "2"}',NULL,'code-malformed','','rule','warning','ＰＵＭＰ','PUMP','suggested',0.8,1,1,'2c51bf1c0d546c42',1.0,'item is "ＰＵＭＰ", which item has only as "PUMP".','item 为“ＰＵＭＰ”，但 item 中的写法是“PUMP”。',NULL,'approved','PUMP','{"id": 2, "item": "ＰＵＭＰ", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','4ea7adea4b82713b','45bab83e6a61cf49','a7484a851d395520');
INSERT INTO "erpclean_finding" VALUES('a6b4a8efdefe0ed4',2,NULL,1,'approved','orders','quantity','{"id": "3"}',NULL,'value-out-of-range','','rule','error','-5','5','none',1.0,1,1,'a6b4a8efdefe0ed4',3.0,'quantity is -5, below the minimum of 1.','quantity 为 -5，低于下限 1。',NULL,'approved',NULL,'{"id": 3, "item": "PUMP", "quantity": -5, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','6fad12bf03cbd1cd','172ab53f349decec','a13f277692fce336');
INSERT INTO "erpclean_finding" VALUES('106f4ae23e8df924',2,NULL,1,'approved','orders',NULL,'{"id": "5"}',NULL,'check-failed','start_at <= end_at','rule','error',NULL,'2026-01-09','none',1.0,1,1,'106f4ae23e8df924',3.0,'The row breaks the check start_at <= end_at: start_at = 2026-01-05, end_at = 2025-01-09.','该行不满足条件 start_at <= end_at：start_at = 2026-01-05, end_at = 2025-01-09。','{"inputs": ["start_at", "end_at"]}','approved',NULL,'{"id": 5, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2025-01-09", "lot": "L1"}','2dd73e6fce262ea1','50ec0b706c02d2fc','ae8ae375581a1fe7');
INSERT INTO "erpclean_finding" VALUES('92f62f0319636b66',2,3,1,'approved','orders','quantity','{"id": "7"}',NULL,'value-out-of-range','','rule','error','-7','7000','none',1.0,1,1,'92f62f0319636b66',3.0,'quantity is -7, below the minimum of 1.','quantity 为 -7，低于下限 1。',NULL,'approved',NULL,'{"id": 7, "item": "PUMP", "quantity": -7, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','3bd437aba66fd422','7b6577cc803baec9','d05bb7a189f52b06');
INSERT INTO "erpclean_finding" VALUES('93d64ae5f771f98c',2,NULL,1,'approved','orders','lot','{"id": "8"}',NULL,'check-failed','length(lot) < 5','rule','error','unknown','L3','none',1.0,1,1,'93d64ae5f771f98c',3.0,'The row breaks the check length(lot) < 5: lot = unknown.','该行不满足条件 length(lot) < 5：lot = unknown。','{"inputs": ["lot"]}','approved',NULL,'{"id": 8, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','e930b1260646233a','5b239f08dfa069da','7e7789036562be18');
INSERT INTO "erpclean_finding" VALUES('c90d34111c24ef22',2,NULL,1,'approved','orders','quantity','{"id": "9"}',NULL,'value-out-of-range','','rule','error','-9','9','none',1.0,1,1,'c90d34111c24ef22',3.0,'quantity is -9, below the minimum of 1.','quantity 为 -9，低于下限 1。',NULL,'approved',NULL,'{"id": 9, "item": "PUMP", "quantity": -9, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','8771eb2151a839ee','0295135be2d67fce','0a45409ecda1ca4b');
INSERT INTO "erpclean_finding" VALUES('69c49242d3fd22bf',2,NULL,1,'approved','counts','counted','{"_row": "3"}',3,'value-out-of-range','','rule','error','-1','1','none',1.0,1,1,'69c49242d3fd22bf',3.0,'counted is -1, below the minimum of 0.','counted 为 -1，低于下限 0。',NULL,'approved',NULL,'{"bin": "B", "counted": -1, "remark": null}','3b866d261f5f4725','e1de6a901a3ac081','fbd7d63de035f0b1');
INSERT INTO "erpclean_finding" VALUES('5eadd2f5bb4f0071',2,NULL,1,'approved','counts','counted','{"_row": "6"}',6,'value-out-of-range','','rule','error','-3','3','none',1.0,1,1,'5eadd2f5bb4f0071',3.0,'counted is -3, below the minimum of 0.','counted 为 -3，低于下限 0。',NULL,'approved',NULL,'{"bin": "D", "counted": -3, "remark": null}','1fcd07bdb47a8576','0ac94d87d3b5cdb7','72af2e053571d274');
INSERT INTO "erpclean_finding" VALUES('95e160cfb7cee1cd',2,NULL,1,'approved','twins','size','{"code": "a"}',2,'value-out-of-range','','rule','error','-1','1','none',1.0,1,1,'95e160cfb7cee1cd',3.0,'size is -1, below the minimum of 0.','size 为 -1，低于下限 0。',NULL,'approved',NULL,'{"code": "a", "size": -1}','3b866d261f5f4725','e1de6a901a3ac081','81f9927d91471435');
INSERT INTO "erpclean_finding" VALUES('f71c744fbc881c30',2,NULL,1,'accepted','orders','quantity','{"id": "4"}',NULL,'value-out-of-range','','rule','error','5000',NULL,'none',1.0,0,1,'f71c744fbc881c30',3.0,'quantity is 5000, above the maximum of 1000.','quantity 为 5000，高于上限 1000。',NULL,'accepted',NULL,'{"id": 4, "item": "PUMP", "quantity": 5000, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','28619dcd4a2fe8e0','59ff248125f185e8','8a28ad793a2b1481');
INSERT INTO "erpclean_finding" VALUES('a6bd44dfe93dad3f',2,NULL,1,'approved','orders','lot','{"id": "8"}',NULL,'value-out-of-range','','rule','error','unknown','L3','none',1.0,1,1,'a6bd44dfe93dad3f',3.0,'lot is "unknown", which does not fit the pattern L\d.','lot 为“unknown”，不符合格式 L\d。',NULL,'approved',NULL,'{"id": 8, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','d95f4850474202d1','221c49122dbbe251','8a50d53cd4b9b433');
INSERT INTO "erpclean_finding" VALUES('8835221fe98937c6',2,NULL,1,'accepted','counts','counted','{"_row": "4"}',4,'value-out-of-range','','rule','error','-2',NULL,'none',1.0,0,1,'8835221fe98937c6',3.0,'counted is -2, below the minimum of 0.','counted 为 -2，低于下限 0。',NULL,'accepted',NULL,'{"bin": "C", "counted": -2, "remark": null}','30e49e308fb60b79','e3d5b0da721ab44e','0d05cc946ffae238');
INSERT INTO "erpclean_finding" VALUES('9353386390799157',2,NULL,1,'open','item','llc','{"code": "BOLT"}',NULL,'item-low-level-code-stale','','rule','error','1','2','derived',1.0,0,0,'90f35043f513deca',3.9901664957007923,'llc of BOLT is 1, but should be 2, its deepest level: PUMP → MOTOR → BOLT.','BOLT 的 llc 为 1，应为其最深层次 2：PUMP → MOTOR → BOLT。','{"path":["PUMP","MOTOR","BOLT"],"first_level":0}','rejected','2','{"code": "BOLT", "llc": 1}','28255e9c5b3619c6','aef4dad6f72df390','f936970c8166216d');
INSERT INTO "erpclean_finding" VALUES('a7bc78c631f84ae8',2,NULL,1,'accepted','prices','price','{"id": "40"}',NULL,'outlier-sigma','','learned','warning','900',NULL,'none',0.88,0,1,'a7bc78c631f84ae8',0.0,'price is 900, but the 40 values have a mean of 122.9, and 3σ reaches only from -255.2 to 501.','price 为 900，但全部 40 个值的均值为 122.9，3σ 范围为 -255.2 至 501。','{"mean":122.9,"low":-255.2,"high":501.0,"peers":40,"group":null,"inputs":[]}','accepted',NULL,'{"id": 40, "price": 900}','7641cbd5518dc4a7','c7d2facc2f9a5a49','189ae8e29006ef3f');
INSERT INTO "erpclean_finding" VALUES('705b5ba1e7ef772b',2,3,2,'new','orders','quantity','{"id": "7"}',NULL,'value-out-of-range','','rule','error','7000',NULL,'none',1.0,0,0,'705b5ba1e7ef772b',3.0,'quantity is 7000, above the maximum of 1000.','quantity 为 7000，高于上限 1000。',NULL,NULL,NULL,'{"id": 7, "item": "PUMP", "quantity": -7, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','f6241b832a182362','00b21a218b988486','6357ff617dec524e');
INSERT INTO "erpclean_finding" VALUES('92f62f0319636b66',3,NULL,1,'approved','orders','quantity','{"id": "7"}',NULL,'value-out-of-range','','rule','error','-7','7','none',1.0,1,1,'92f62f0319636b66',3.0,'quantity is -7, below the minimum of 1.','quantity 为 -7，低于下限 1。',NULL,'approved',NULL,'{"id": 7, "item": "PUMP", "quantity": -7, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','3bd437aba66fd422','0e65a2f65d6e861e','896887028d8d7e94');
INSERT INTO "erpclean_finding" VALUES('f5cedc5cb03441a1',3,NULL,1,'approved','orders','lot','{"id": "11"}',NULL,'check-failed','length(lot) < 5','rule','error','unknown','L3','none',1.0,1,1,'f5cedc5cb03441a1',3.0,'The row breaks the check length(lot) < 5: lot = unknown.','该行不满足条件 length(lot) < 5：lot = unknown。','{"inputs": ["lot"]}','approved',NULL,'{"id": 11, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','e930b1260646233a','5b239f08dfa069da','a79e1c8847039164');
INSERT INTO "erpclean_finding" VALUES('705b5ba1e7ef772b',3,NULL,2,'approved','orders','quantity','{"id": "7"}',NULL,'value-out-of-range','','rule','error','7000','7','none',1.0,1,1,'705b5ba1e7ef772b',3.0,'quantity is 7000, above the maximum of 1000.','quantity 为 7000，高于上限 1000。',NULL,'approved',NULL,'{"id": 7, "item": "PUMP", "quantity": -7, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "L1"}','f6241b832a182362','428729123e7c608a','138999c793dbeeff');
INSERT INTO "erpclean_finding" VALUES('7fe643017197866b',3,NULL,1,'approved','orders','lot','{"id": "11"}',NULL,'value-out-of-range','','rule','error','unknown','L3','none',1.0,1,1,'7fe643017197866b',3.0,'lot is "unknown", which does not fit the pattern L\d.','lot 为“unknown”，不符合格式 L\d。',NULL,'approved',NULL,'{"id": 11, "item": "PUMP", "quantity": 10, "start_at": "2026-01-05", "end_at": "2026-01-09", "lot": "unknown"}','d95f4850474202d1','221c49122dbbe251','b5d8b1a2ca4ae562');
CREATE TABLE erpclean_handover (
	number INTEGER NOT NULL, 
	line INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	last_decision INTEGER NOT NULL, 
	written_at DATETIME NOT NULL, 
	written_by VARCHAR(255) NOT NULL, 
	change_facts TEXT NOT NULL, 
	PRIMARY KEY (number, line)
);
INSERT INTO "erpclean_handover" VALUES(1,0,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "69c49242d3fd22bf", "table": "counts", "key": "{\"_row\": \"3\"}", "sheet_row": 3, "column": "counted", "old": "-1", "new": "1", "basis": "corrected", "exact": {"old": -1, "new": 1, "key": {}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,1,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "5eadd2f5bb4f0071", "table": "counts", "key": "{\"_row\": \"6\"}", "sheet_row": 6, "column": "counted", "old": "-3", "new": "3", "basis": "corrected", "exact": {"old": -3, "new": 3, "key": {}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,2,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "c9b8e465ccd5c29d", "table": "item", "key": "{\"code\": \"SEAL\"}", "sheet_row": null, "column": "llc", "old": "0", "new": "1", "basis": "derived", "exact": {"old": 0, "new": 1, "key": {"code": "SEAL"}}, "rule": "item-low-level-code-stale", "how": "recalculate", "decided_by": null, "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,3,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "a01d49d4804f62fe", "table": "orders", "key": "{\"id\": \"2\"}", "sheet_row": null, "column": "item", "old": "ＰＵＭＰ", "new": "PUMP", "basis": "approved", "exact": {"old": "ＰＵＭＰ", "new": "PUMP", "key": {"id": 2}}, "rule": "code-malformed", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,4,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "a6b4a8efdefe0ed4", "table": "orders", "key": "{\"id\": \"3\"}", "sheet_row": null, "column": "quantity", "old": "-5", "new": "5", "basis": "corrected", "exact": {"old": -5, "new": 5, "key": {"id": 3}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "王芳", "reason": "见原单"}');
INSERT INTO "erpclean_handover" VALUES(1,5,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "106f4ae23e8df924", "table": "orders", "key": "{\"id\": \"5\"}", "sheet_row": null, "column": "end_at", "old": "2025-01-09", "new": "2026-01-09", "basis": "corrected", "exact": {"old": "2025-01-09", "new": "2026-01-09", "key": {"id": 5}}, "rule": "check-failed", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,6,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "705b5ba1e7ef772b", "table": "orders", "key": "{\"id\": \"7\"}", "sheet_row": null, "column": "quantity", "old": "-7", "new": "7", "basis": "corrected", "exact": {"old": -7, "new": 7, "key": {"id": 7}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,7,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "93d64ae5f771f98c", "table": "orders", "key": "{\"id\": \"8\"}", "sheet_row": null, "column": "lot", "old": "unknown", "new": "L3", "basis": "corrected", "exact": {"old": "unknown", "new": "L3", "key": {"id": 8}}, "rule": "check-failed", "how": "edit", "decided_by": "Wang", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,8,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "c90d34111c24ef22", "table": "orders", "key": "{\"id\": \"9\"}", "sheet_row": null, "column": "quantity", "old": "-9", "new": "9", "basis": "corrected", "exact": {"old": -9, "new": 9, "key": {"id": 9}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Wang", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,9,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "7fe643017197866b", "table": "orders", "key": "{\"id\": \"11\"}", "sheet_row": null, "column": "lot", "old": "unknown", "new": "L2", "basis": "corrected", "exact": {"old": "unknown", "new": "L2", "key": {"id": 11}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Li", "reason": null}');
INSERT INTO "erpclean_handover" VALUES(1,10,3,21,'2027-01-08 20:14:16.000000','Zhao','{"id": "95e160cfb7cee1cd", "table": "twins", "key": "{\"code\": \"a\"}", "sheet_row": 2, "column": "size", "old": "-1", "new": "1", "basis": "corrected", "exact": {"old": -1, "new": 1, "key": {"code": "a"}}, "rule": "value-out-of-range", "how": "edit", "decided_by": "Li", "reason": null}');
CREATE TABLE erpclean_run (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME NOT NULL, 
	as_of DATE NOT NULL, 
	language VARCHAR(16) NOT NULL, 
	errors INTEGER NOT NULL, 
	warnings INTEGER NOT NULL, 
	new_findings INTEGER NOT NULL, 
	fixed_findings INTEGER NOT NULL, 
	changes INTEGER NOT NULL, 
	config TEXT NOT NULL, 
	versions TEXT NOT NULL, 
	timings TEXT NOT NULL, 
	not_checked TEXT NOT NULL, 
	notes TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "erpclean_run" VALUES(1,'plant','2027-01-08 20:14:12.000000','2027-01-08 20:14:13.000000','2027-01-08','en',18,2,22,0,2,'{"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db", "given": {"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db"}, "file": "config.yaml", "only": []}','{"python": "3.15.1", "erpclean": "0.1.0", "pandas": "3.1.2", "pandera": "0.37.1", "pyarrow": "27.0.0", "sqlalchemy": "2.1.11", "numpy": "2.6.0", "duckdb": "2.0.1"}','{"extract": 0.023, "learn": 0.097, "judge": 0.384, "reconcile": 0.078, "repair": 0.002, "publish": 0.03}','[{"table": "bom", "rule": "bom-effectivity-overlap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_from, valid_to.", "zh": "所需字段未映射：valid_from、valid_to。"}}, {"table": "bom", "rule": "bom-effectivity-gap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to / bom_valid_to.", "zh": "所需字段未映射：valid_to / bom_valid_to。"}}, {"table": "bom", "rule": "bom-share-total-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: share.", "zh": "所需字段未映射：share。"}}, {"table": "bom", "rule": "bom-parent-mismatch", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom.", "zh": "所需字段未映射：bom。"}}, {"table": "bom", "rule": "bom-default-ambiguous", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, default / priority / bom_valid_from / lot_from.", "zh": "所需字段未映射：bom、default / priority / bom_valid_from / lot_from。"}}, {"table": "bom", "rule": "bom-child-link-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, child_bom.", "zh": "所需字段未映射：bom、child_bom。"}}, {"table": "bom", "rule": "reference-inactive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: item.active / work_centre.active / supplier.active / customer.active.", "zh": "所需字段未映射：item.active / work_centre.active / supplier.active / customer.active。"}}, {"table": "item", "rule": "item-cumulative-lead-time-stale", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: cumulative_lead_time, item.lead_time / bom.lead_time.", "zh": "所需字段未映射：cumulative_lead_time、item.lead_time / bom.lead_time。"}}, {"table": "bom", "rule": "bom-operation-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: operation, operation.item / operation.bom.", "zh": "所需字段未映射：operation、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-probable-duplicate", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: specification / part_number.", "zh": "所需字段未映射：specification / part_number。"}}, {"table": "item", "rule": "item-make-without-bom", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made / phantom.", "zh": "所需字段未映射：made / phantom。"}}, {"table": "item", "rule": "routing-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, operation.item / operation.bom.", "zh": "所需字段未映射：made、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-buy-without-source", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, supplier / source.item.", "zh": "所需字段未映射：made、supplier / source.item。"}}, {"table": "item", "rule": "item-lead-time-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time.", "zh": "所需字段未映射：lead_time。"}}, {"table": "item", "rule": "item-lead-time-unrealistic", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time, purchase.ordered_on, purchase.delivered_on.", "zh": "所需字段未映射：lead_time、purchase.ordered_on、purchase.delivered_on。"}}, {"table": "bom", "rule": "bom-level-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "bom-level-exceeds-low-level-code", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "value-outlier", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "uom-conversion-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: unit, item.unit, unit_conversion.factor / unit.category.", "zh": "所需字段未映射：unit、item.unit、unit_conversion.factor / unit.category。"}}, {"table": "bom", "rule": "date-order-reversed", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to, valid_from.", "zh": "所需字段未映射：valid_to、valid_from。"}}, {"table": "bom", "rule": "divisor-not-positive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: base_quantity.", "zh": "所需字段未映射：base_quantity。"}}, {"table": "item", "rule": "item-planning-limits-conflict", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: min_lot, max_lot.", "zh": "所需字段未映射：min_lot、max_lot。"}}, {"table": "bom", "rule": "uom-conversion-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: stock_quantity, quantity, conversion_factor.", "zh": "所需字段未映射：stock_quantity、quantity、conversion_factor。"}}, {"table": "bom", "rule": "bom-quantity-invalid", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "bom-scrap-out-of-range", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: scrap.", "zh": "所需字段未映射：scrap。"}}]','[{"table": "item", "text": {"en": "Top items are at level 0 (declared).", "zh": "顶层物料的层次为 0（已声明）。"}}]');
INSERT INTO "erpclean_run" VALUES(2,'plant','2027-01-08 20:14:15.000000','2027-01-08 20:14:15.000000','2027-01-08','en',9,0,1,0,10,'{"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db", "given": {"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db"}, "file": "config.yaml", "only": []}','{"python": "3.15.1", "erpclean": "0.1.0", "pandas": "3.1.2", "pandera": "0.37.1", "pyarrow": "27.0.0", "sqlalchemy": "2.1.11", "numpy": "2.6.0", "duckdb": "2.0.1"}','{"extract": 0.009, "learn": 0.045, "judge": 0.034, "reconcile": 0.135, "repair": 0.004, "publish": 0.024}','[{"table": "bom", "rule": "bom-effectivity-overlap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_from, valid_to.", "zh": "所需字段未映射：valid_from、valid_to。"}}, {"table": "bom", "rule": "bom-effectivity-gap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to / bom_valid_to.", "zh": "所需字段未映射：valid_to / bom_valid_to。"}}, {"table": "bom", "rule": "bom-share-total-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: share.", "zh": "所需字段未映射：share。"}}, {"table": "bom", "rule": "bom-parent-mismatch", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom.", "zh": "所需字段未映射：bom。"}}, {"table": "bom", "rule": "bom-default-ambiguous", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, default / priority / bom_valid_from / lot_from.", "zh": "所需字段未映射：bom、default / priority / bom_valid_from / lot_from。"}}, {"table": "bom", "rule": "bom-child-link-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, child_bom.", "zh": "所需字段未映射：bom、child_bom。"}}, {"table": "bom", "rule": "reference-inactive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: item.active / work_centre.active / supplier.active / customer.active.", "zh": "所需字段未映射：item.active / work_centre.active / supplier.active / customer.active。"}}, {"table": "item", "rule": "item-cumulative-lead-time-stale", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: cumulative_lead_time, item.lead_time / bom.lead_time.", "zh": "所需字段未映射：cumulative_lead_time、item.lead_time / bom.lead_time。"}}, {"table": "bom", "rule": "bom-operation-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: operation, operation.item / operation.bom.", "zh": "所需字段未映射：operation、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-probable-duplicate", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: specification / part_number.", "zh": "所需字段未映射：specification / part_number。"}}, {"table": "item", "rule": "item-make-without-bom", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made / phantom.", "zh": "所需字段未映射：made / phantom。"}}, {"table": "item", "rule": "routing-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, operation.item / operation.bom.", "zh": "所需字段未映射：made、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-buy-without-source", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, supplier / source.item.", "zh": "所需字段未映射：made、supplier / source.item。"}}, {"table": "item", "rule": "item-lead-time-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time.", "zh": "所需字段未映射：lead_time。"}}, {"table": "item", "rule": "item-lead-time-unrealistic", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time, purchase.ordered_on, purchase.delivered_on.", "zh": "所需字段未映射：lead_time、purchase.ordered_on、purchase.delivered_on。"}}, {"table": "bom", "rule": "bom-level-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "bom-level-exceeds-low-level-code", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "value-outlier", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "uom-conversion-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: unit, item.unit, unit_conversion.factor / unit.category.", "zh": "所需字段未映射：unit、item.unit、unit_conversion.factor / unit.category。"}}, {"table": "bom", "rule": "date-order-reversed", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to, valid_from.", "zh": "所需字段未映射：valid_to、valid_from。"}}, {"table": "bom", "rule": "divisor-not-positive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: base_quantity.", "zh": "所需字段未映射：base_quantity。"}}, {"table": "item", "rule": "item-planning-limits-conflict", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: min_lot, max_lot.", "zh": "所需字段未映射：min_lot、max_lot。"}}, {"table": "bom", "rule": "uom-conversion-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: stock_quantity, quantity, conversion_factor.", "zh": "所需字段未映射：stock_quantity、quantity、conversion_factor。"}}, {"table": "bom", "rule": "bom-quantity-invalid", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "bom-scrap-out-of-range", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: scrap.", "zh": "所需字段未映射：scrap。"}}]','[{"table": "item", "text": {"en": "Top items are at level 0 (declared).", "zh": "顶层物料的层次为 0（已声明）。"}}]');
INSERT INTO "erpclean_run" VALUES(3,'plant','2027-01-08 20:14:15.000000','2027-01-08 20:14:16.000000','2027-01-08','en',6,0,0,0,11,'{"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db", "given": {"discover": false, "conventions": {"top_level": 0}, "tables": {"item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}}, "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}}, "orders": {"columns": {"item": {"references": "item.code"}, "quantity": {"min": "1", "max": "1000"}, "lot": {"pattern": "L\\d"}}, "checks": ["start_at <= end_at", "length(lot) < 5"]}, "counts": {"columns": {"counted": {"min": "0"}}}, "twins": {"key": ["code"], "columns": {"size": {"min": "0"}}}, "prices": {"outliers": [{"method": "sigma", "columns": ["price"]}]}}, "source": "sqlite:///erp.db", "name": "plant", "report": "", "target": "sqlite:///erpclean.db"}, "file": "config.yaml", "only": []}','{"python": "3.15.1", "erpclean": "0.1.0", "pandas": "3.1.2", "pandera": "0.37.1", "pyarrow": "27.0.0", "sqlalchemy": "2.1.11", "numpy": "2.6.0", "duckdb": "2.0.1"}','{"extract": 0.012, "learn": 0.034, "judge": 0.022, "reconcile": 0.159, "repair": 0.005, "publish": 0.023}','[{"table": "bom", "rule": "bom-effectivity-overlap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_from, valid_to.", "zh": "所需字段未映射：valid_from、valid_to。"}}, {"table": "bom", "rule": "bom-effectivity-gap", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to / bom_valid_to.", "zh": "所需字段未映射：valid_to / bom_valid_to。"}}, {"table": "bom", "rule": "bom-share-total-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: share.", "zh": "所需字段未映射：share。"}}, {"table": "bom", "rule": "bom-parent-mismatch", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom.", "zh": "所需字段未映射：bom。"}}, {"table": "bom", "rule": "bom-default-ambiguous", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, default / priority / bom_valid_from / lot_from.", "zh": "所需字段未映射：bom、default / priority / bom_valid_from / lot_from。"}}, {"table": "bom", "rule": "bom-child-link-wrong", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: bom, child_bom.", "zh": "所需字段未映射：bom、child_bom。"}}, {"table": "bom", "rule": "reference-inactive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: item.active / work_centre.active / supplier.active / customer.active.", "zh": "所需字段未映射：item.active / work_centre.active / supplier.active / customer.active。"}}, {"table": "item", "rule": "item-cumulative-lead-time-stale", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: cumulative_lead_time, item.lead_time / bom.lead_time.", "zh": "所需字段未映射：cumulative_lead_time、item.lead_time / bom.lead_time。"}}, {"table": "bom", "rule": "bom-operation-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: operation, operation.item / operation.bom.", "zh": "所需字段未映射：operation、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-probable-duplicate", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: specification / part_number.", "zh": "所需字段未映射：specification / part_number。"}}, {"table": "item", "rule": "item-make-without-bom", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made / phantom.", "zh": "所需字段未映射：made / phantom。"}}, {"table": "item", "rule": "routing-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, operation.item / operation.bom.", "zh": "所需字段未映射：made、operation.item / operation.bom。"}}, {"table": "item", "rule": "item-buy-without-source", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: made, supplier / source.item.", "zh": "所需字段未映射：made、supplier / source.item。"}}, {"table": "item", "rule": "item-lead-time-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time.", "zh": "所需字段未映射：lead_time。"}}, {"table": "item", "rule": "item-lead-time-unrealistic", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: lead_time, purchase.ordered_on, purchase.delivered_on.", "zh": "所需字段未映射：lead_time、purchase.ordered_on、purchase.delivered_on。"}}, {"table": "bom", "rule": "bom-level-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "bom-level-exceeds-low-level-code", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: level.", "zh": "所需字段未映射：level。"}}, {"table": "bom", "rule": "value-outlier", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "uom-conversion-missing", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: unit, item.unit, unit_conversion.factor / unit.category.", "zh": "所需字段未映射：unit、item.unit、unit_conversion.factor / unit.category。"}}, {"table": "bom", "rule": "date-order-reversed", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: valid_to, valid_from.", "zh": "所需字段未映射：valid_to、valid_from。"}}, {"table": "bom", "rule": "divisor-not-positive", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: base_quantity.", "zh": "所需字段未映射：base_quantity。"}}, {"table": "item", "rule": "item-planning-limits-conflict", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: min_lot, max_lot.", "zh": "所需字段未映射：min_lot、max_lot。"}}, {"table": "bom", "rule": "uom-conversion-inconsistent", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: stock_quantity, quantity, conversion_factor.", "zh": "所需字段未映射：stock_quantity、quantity、conversion_factor。"}}, {"table": "bom", "rule": "bom-quantity-invalid", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: quantity.", "zh": "所需字段未映射：quantity。"}}, {"table": "bom", "rule": "bom-scrap-out-of-range", "column": null, "rows": null, "reason": {"en": "It needs fields that are not mapped: scrap.", "zh": "所需字段未映射：scrap。"}}]','[{"table": "item", "text": {"en": "Top items are at level 0 (declared).", "zh": "顶层物料的层次为 0（已声明）。"}}]');
CREATE TABLE erpclean_run_table (
	run_id INTEGER NOT NULL, 
	table_name VARCHAR(255) NOT NULL, 
	row_count BIGINT NOT NULL, 
	read_at DATETIME NOT NULL, 
	PRIMARY KEY (run_id, table_name)
);
INSERT INTO "erpclean_run_table" VALUES(1,'item',4,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(1,'bom',3,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(1,'orders',11,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(1,'counts',5,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(1,'twins',3,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(1,'prices',40,'2027-01-08 20:14:12.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'item',4,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'bom',3,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'orders',11,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'counts',5,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'twins',3,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(2,'prices',40,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'item',4,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'bom',3,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'orders',11,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'counts',5,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'twins',3,'2027-01-08 20:14:15.000000');
INSERT INTO "erpclean_run_table" VALUES(3,'prices',40,'2027-01-08 20:14:15.000000');
CREATE TABLE erpclean_table (
	table_name VARCHAR(255) NOT NULL, 
	published_name VARCHAR(255) NOT NULL, 
	run_id INTEGER NOT NULL, 
	row_count BIGINT NOT NULL, 
	origin TEXT NOT NULL, 
	layout TEXT NOT NULL, 
	PRIMARY KEY (table_name)
);
INSERT INTO "erpclean_table" VALUES('item','clean_item',3,4,'{"dialect": "sqlite", "schema": null, "table": "item", "key": ["code"]}','[{"name": "code", "published": "code", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "VARCHAR(20)", "type": "VARCHAR(20)", "reported": "VARCHAR(20)", "key": 0}, {"name": "llc", "published": "llc", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": null}]');
INSERT INTO "erpclean_table" VALUES('bom','clean_bom',3,3,'{"dialect": "sqlite", "schema": null, "table": "bom", "key": ["id"]}','[{"name": "id", "published": "id", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": 0}, {"name": "parent", "published": "parent", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "VARCHAR(20)", "type": "VARCHAR(20)", "reported": "VARCHAR(20)", "key": null}, {"name": "part", "published": "part", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "VARCHAR(20)", "type": "VARCHAR(20)", "reported": "VARCHAR(20)", "key": null}]');
INSERT INTO "erpclean_table" VALUES('orders','clean_orders',3,11,'{"dialect": "sqlite", "schema": null, "table": "orders", "key": ["id"]}','[{"name": "id", "published": "id", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": 0}, {"name": "item", "published": "item", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "VARCHAR(20)", "type": "VARCHAR(20)", "reported": "VARCHAR(20)", "key": null}, {"name": "quantity", "published": "quantity", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": null}, {"name": "start_at", "published": "start_at", "kind": "date", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "DATE", "type": "DATE", "reported": "DATE", "key": null}, {"name": "end_at", "published": "end_at", "kind": "date", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "DATE", "type": "DATE", "reported": "DATE", "key": null}, {"name": "lot", "published": "lot", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "TEXT", "type": "TEXT", "reported": "TEXT", "key": null}]');
INSERT INTO "erpclean_table" VALUES('counts','clean_counts',3,5,'{"dialect": "sqlite", "schema": null, "table": "counts", "key": []}','[{"name": "bin", "published": "bin", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "TEXT", "type": "TEXT", "reported": "TEXT", "key": null}, {"name": "counted", "published": "counted", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": null}, {"name": "remark", "published": "remark", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "TEXT", "type": "TEXT", "reported": "TEXT", "key": null}]');
INSERT INTO "erpclean_table" VALUES('twins','clean_twins',3,3,'{"dialect": "sqlite", "schema": null, "table": "twins", "key": ["code"]}','[{"name": "code", "published": "code", "kind": "text", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "TEXT", "type": "TEXT", "reported": "TEXT", "key": null}, {"name": "size", "published": "size", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": null}]');
INSERT INTO "erpclean_table" VALUES('prices','clean_prices',3,40,'{"dialect": "sqlite", "schema": null, "table": "prices", "key": ["id"]}','[{"name": "id", "published": "id", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": 0}, {"name": "price", "published": "price", "kind": "integer", "spelling": {"decimal": ".", "order": null, "saved": false, "symbol": "", "example": "", "doubt": null}, "source_type": "INTEGER", "type": "INTEGER", "reported": "INTEGER", "key": null}]');
CREATE TABLE erpclean_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT erpclean_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "erpclean_version" VALUES('0001');
CREATE INDEX ix_erpclean_decision_run_id ON erpclean_decision (run_id);
CREATE INDEX ix_erpclean_decision_finding_id ON erpclean_decision (finding_id);
CREATE INDEX erpclean_finding_cause ON erpclean_finding (cause);
CREATE INDEX erpclean_finding_queue ON erpclean_finding (until_run, settled, priority DESC, table_name, rule, cause, id);
CREATE INDEX erpclean_finding_rule ON erpclean_finding (until_run, settled, table_name, rule, priority DESC, cause, id);
COMMIT;

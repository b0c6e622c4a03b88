"""The steps that must be atomic, in Redis's Lua."""

from crawlproj.distributed.job import LAST

KEYS = ("crawl", "queue", "seen", "leases", "ranks", "claims", "starts", "feeds", "samples")
_LEASE_SECONDS = 15
_ABANDONED_AFTER = 7 * 24 * 3600
_END_REMEMBERED = 24 * 3600

# The last key names the crawl's end, and the first argument is its id.
_NAMES = f"local {', '.join(KEYS)}, ending = unpack(KEYS)\n"
_WHILE_RUNNING = f"""{_NAMES}
if redis.call('HGET', crawl, 'id') ~= ARGV[1] then return false end
local now = tonumber(redis.call('TIME')[1])
local function unlease(job)
    redis.call('ZREM', ranks, job)
    return redis.call('ZREM', leases, job) == 1
end
local function is_full(most)
    return most ~= '' and tonumber(redis.call('HGET', crawl, 'pages') or 0) >= tonumber(most)
end
"""

JOIN = f"""{_NAMES}
redis.call('HSETNX', crawl, 'id', ARGV[2])
redis.call('EXPIRE', crawl, {_ABANDONED_AFTER})
return redis.call('HMGET', crawl, 'id', 'pages')
"""

# One step, or a worker that died between the two would leave a page seen but never queued.
PUSH = f"""{_WHILE_RUNNING}
if redis.call('SADD', seen, ARGV[2]) == 0 then return 0 end
return redis.call('ZADD', queue, ARGV[3], ARGV[4])
"""

TAKE = f"""{_WHILE_RUNNING}
local job, rank = unpack(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES'))
if not job or (tonumber(rank) >= 0 and is_full(ARGV[2])) then return false end
if ARGV[3] == 'level by level' or tonumber(rank) == {LAST} then
    if redis.call('ZCOUNT', ranks, '-inf', '(' .. rank) > 0 then return false end
end
redis.call('ZREM', queue, job)
redis.call('ZADD', leases, now + {_LEASE_SECONDS}, job)
redis.call('ZADD', ranks, rank, job)
return {{job, redis.call('HLEN', starts)}}
"""

# A returned job gets the rank -1: it goes first, even when the crawl has its number of pages.
REPORT = f"""{_WHILE_RUNNING}
local report = cjson.decode(ARGV[3])
for _, job in ipairs(report.done) do
    unlease(job)
    redis.call('ZREM', queue, job)
end
for _, job in ipairs(report.held) do
    redis.call('ZADD', leases, 'XX', now + {_LEASE_SECONDS}, job)
end
for _, jobs in ipairs({{report.returned, redis.call('ZRANGEBYSCORE', leases, '-inf', now)}}) do
    for _, job in ipairs(jobs) do
        if unlease(job) then redis.call('ZADD', queue, -1, job) end
    end
end
if report.failure ~= '' then redis.call('HSETNX', crawl, 'failure', report.failure) end
local waiting = redis.call('ZCOUNT', queue, '-inf', is_full(ARGV[2]) and -1 or '+inf')
local left = waiting + redis.call('ZCARD', leases)
if left == 0 then
    redis.call('SET', ending, redis.call('HGET', crawl, 'failure') or '', 'EX', {_END_REMEMBERED})
end
for place = 1, #KEYS - 1 do
    redis.call('EXPIRE', KEYS[place], left == 0 and 0 or {_ABANDONED_AFTER})
end
return left
"""

# Gives the claim that stands for the page, which may be the job's own; or 0 if the crawl is full.
CLAIM = f"""{_WHILE_RUNNING}
local own = ARGV[3]
local known_as, takes = unpack(cjson.decode(ARGV[4]))
local found = redis.call('HMGET', claims, unpack(known_as))
if found[1] == own then return own end
for _, claim in ipairs(found) do
    if claim then
        redis.call('HSETNX', claims, known_as[1], claim)
        return claim
    end
end
if is_full(ARGV[2]) then return 0 end
redis.call('HINCRBY', crawl, 'pages', 1)
for _, name in ipairs(takes) do redis.call('HSETNX', claims, name, own) end
return own
"""

# The job waits for its site's template from now on, so it no longer holds its level open.
ADD_SAMPLE = f"""{_WHILE_RUNNING}
local job, site, sample, most = unpack(ARGV, 2)
redis.call('ZREM', ranks, job)
if tonumber(redis.call('HGET', samples, site) or 0) < tonumber(most) then
    redis.call('HSET', samples, site .. ' ' .. redis.call('HINCRBY', samples, site, 1), sample)
end
"""

PAGES_TO_COME = f"""{_WHILE_RUNNING}
local waiting = redis.call('ZCOUNT', queue, '-inf', is_full(ARGV[2]) and -1 or '+inf')
return waiting + redis.call('ZCARD', ranks)
"""

NOTE_START = f"{_WHILE_RUNNING} return redis.call('HSET', starts, ARGV[2], ARGV[3])"
NOTE_FEED = f"{_WHILE_RUNNING} return redis.call('SADD', feeds, ARGV[2])"

import { expect, test } from 'vitest';
import { closestName } from '../../../src/fixers/rules/spelling/closest';

const pairs = (text: string) =>
  text
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split('/'));
const isTypo = ([name, meant]: string[]) =>
  closestName({ name, role: 'value', source: { path: 'a.py', text: '' } }, [{ name: meant }]) !== undefined;

test('everyday typos are recognised', () => {
  const typos = pairs(`
    pirnt/print lne/len recieve/receive seperator/separator adress/address repport/report ValuerEror/ValueError
    mesage/message respnse/response usrName/userName get_usre/get_user calcualte_totl/calculate_total colour/color
    temprature/temperature enviroment/environment MAX_RETREIS/MAX_RETRIES timeoutMS/timeoutMs entry/entries
    custmer_id/customer_id widht/width averge/average nmae/name reslt/result numbrs/numbers valeu/value
    max_retires/max_retries costumers/customers`);
  expect(typos.filter((pair) => !isTypo(pair))).toEqual([]);
});

test('names that mean different things are not typos, either way round', () => {
  const different = pairs(`
    min/max xmin/xmax minLength/maxLength encode/decode encrypt/decrypt enable/disable lock/unlock sync/async
    import/export inner/outer width/height x1/x2 row1/row sha1/sha256 pos_x/pos_y dx/dy lat/lon rows/nrows
    date/data rate/date cost/host read/real form/from trial/trail latitude/altitude employer/employee
    assigned/assignee sender/render lstrip/rstrip strip/lstrip is_valid/is_invalid price_usd/price_eur
    start_date/start_time user/user_id gettempdir/gettempdirb upload/unload internal/interval slice/splice slip/skip`);
  expect(different.filter((pair) => isTypo(pair) || isTypo(pair.toReversed()))).toEqual([]);
});

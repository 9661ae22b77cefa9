//! Handing coins over, and getting change.

use super::{Currency, Handful, spell};
use crate::items::Bag;
use crate::party::Party;
use crate::refusal::Refusal;

impl Currency {
    /// Takes `worth` from the bags of `payers`, each paying all that it can until the debt is met.
    /// Returns the coins paid and returned, in words. If they are short, nothing changes.
    pub fn collect(
        &self,
        party: &mut Party,
        payers: &[usize],
        worth: u64,
    ) -> Result<String, Refusal> {
        let bags = payers.iter().filter_map(|place| party.members.get(*place));
        let funds = bags.map(|member| self.worth_of(&member.bag)).fold(0, u64::saturating_add);
        if funds < worth {
            let sum = |worth| self.coins.last().map(|coin| coin.counted(worth)).unwrap_or_default();
            let (needed, held) = (sum(worth), sum(funds));
            let note = format!(
                "That takes {needed}, and the coins held are worth {held}. Nothing was paid."
            );
            return Err(Refusal::new("cannot-afford", note));
        }
        let (mut owed, mut accounts) = (worth, Vec::new());
        for place in payers {
            let member = party.member_mut(*place)?;
            let share = self.worth_of(&member.bag).min(owed);
            if share > 0 {
                owed -= share;
                let (paid, change) = self.pay(&mut member.bag, share);
                let mut account = format!("{} paid {}", member.name(), spell(&paid));
                if !change.is_empty() {
                    account += &format!(", and got back {}", spell(&change));
                }
                accounts.push(account);
            }
        }
        Ok(accounts.join("; "))
    }

    /// Hands over as many of each coin as fit, largest first, and then breaks the smallest that is
    /// left. The bag must be worth at least `owed`.
    fn pay(&self, bag: &mut Bag, mut owed: u64) -> (Handful<'_>, Handful<'_>) {
        let mut paid: Handful = Vec::new();
        for coin in &self.coins {
            let count = u64::from(bag.count(&coin.thing)).min(owed / coin.value);
            owed -= count * coin.value;
            paid.push((coin, count));
        }
        let mut change = Vec::new();
        let spare =
            paid.iter_mut().rfind(|(coin, count)| u64::from(bag.count(&coin.thing)) > *count);
        if let Some((coin, count)) = spare.filter(|_| owed > 0) {
            *count += 1;
            change = self.change(coin.value.saturating_sub(owed));
        }
        paid.retain(|(_, count)| *count > 0);
        for (coin, count) in &paid {
            bag.take(&coin.thing, *count as u32);
        }
        for (coin, count) in &change {
            bag.put(None, &coin.thing, *count as u32);
        }
        (paid, change)
    }
}
